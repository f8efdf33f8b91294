#include "compiler/record_reader.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <cstring>

#include "compiler/key_tree.hpp"
#include "validator/faults.hpp"
#include "validator/number.hpp"
#include "validator/text.hpp"
#include "validator/time.hpp"

namespace stipule {
namespace {

namespace ondemand = simdjson::ondemand;
static_assert(RecordReader::padding >= simdjson::SIMDJSON_PADDING);

// The first quote or backslash from `at` on, eight bytes at a time. simdjson has checked that the string is closed.
const char* find_quote_or_escape(const char* at) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (;; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t found =
        (((word ^ (ones * '"')) - ones) | ((word ^ (ones * '\\')) - ones)) & ~word & (ones * 0x80);
    if (found != 0) return at + std::countr_zero(found) / 8;
  }
}

std::string describe_token(std::string_view token) {
  if (token.starts_with('{')) return "an object";
  if (token.starts_with('[')) return "a list";
  return token.starts_with('"') ? "the string " + ticked(token) : ticked(token);
}

}  // namespace

class RecordReader::Impl {
 public:
  Impl(const Schema& schema, std::span<const Slot> named)
      : cells(schema.fields().size()),
        last_seen(cells.size()),
        schema_(schema),
        named_(named.begin(), named.end()),
        nodes_(make_key_tree(schema_, named)),
        elements_(cells.size()) {
    if (!schema.timezone().empty()) zone_ = find_zone(schema.timezone());
  }

  bool read(std::string_view record) {
    record_ = record;
    failure_ = {};
    ++count_;
    for (const Slot slot : named_) cells[slot] = {};
    ondemand::document document;
    ondemand::object object;
    return parser_.iterate(record.data(), record.size(), record.size() + padding).get(document) == simdjson::SUCCESS &&
           document.get_object().get(object) == simdjson::SUCCESS && read_object(object, nodes_.front(), 0) &&
           document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  [[nodiscard]] Diagnostic fault() const {
    if (failure_.field == nullptr) return describe_malformed(record_);
    const Field& field = *failure_.field;
    const std::string name = ticked(field.name);
    Diagnostic fault{.code = Code::bad_record, .field = field.name};
    if (failure_.why == Why::twice) {
      fault.message = fmt::format("{} appears twice in the record", name);
    } else if (failure_.why == Why::parent) {
      fault.message =
          fmt::format("{} should be inside an object, but here is {}", name, describe_token(failure_.token));
    } else if (failure_.why == Why::no_offset) {
      fault.message = fmt::format("{} has no UTC offset, and the schema has no `timezone` to read it in", name);
      fault.help = R"(add one to the schema, such as "timezone": "UTC")";
    } else {
      fault.message =
          fmt::format("{} is declared as {}, but here is {}", name, kind_name(field), describe_token(failure_.token));
      if (field.kind > Kind::enumeration)
        fault.help = field.kind == Kind::date ? "a date is written \"2027-03-01\""
                                              : "a timestamp is written \"2027-03-01T09:30:00Z\"";
      if (field.kind == Kind::integer && is_json_number(failure_.token))
        fault.help = "an integer is whole and fits in 64 bits; declare other numbers as `number`";
    }
    const auto at = static_cast<std::size_t>(failure_.token.data() - record_.data());
    fault.place = Faults(record_, 1).place({at, at + failure_.token.size()});
    return fault;
  }

  std::vector<Cell> cells;
  std::vector<std::uint64_t> last_seen;

 private:
  enum class Why : std::uint8_t { kind, twice, parent, no_offset };
  struct Failure {
    const Field* field = nullptr;
    Why why = Why::kind;
    std::string_view token;
  };

  bool fail(const Field& field, Why why, std::string_view token) {
    failure_ = {&field, why, token};
    return false;
  }

  // simdjson's token runs up to the next one.
  static std::string_view token_of(ondemand::value& value) {
    std::string_view token = value.raw_json_token();
    while (token.size() > 1 && is_space(token.back())) token.remove_suffix(1);
    return token;
  }

  bool read_object(ondemand::object& object, const KeyNode& parent, Spelling spelling) {
    for (auto result : object) {
      if (result.error() != simdjson::SUCCESS) return false;
      ondemand::field& member = result.value_unsafe();
      const char* start = member.key().raw();
      const char* end = find_quote_or_escape(start);
      std::string_view key{start, end};
      if (*end == '\\' && member.unescaped_key().get(key) != simdjson::SUCCESS) return false;
      const KeyNode* node = parent.follow(key);
      if (node != nullptr && !read_member(member.value(), *node, spelling)) return false;
    }
    return true;
  }

  bool read_member(ondemand::value& value, const KeyNode& node, Spelling spelling) {
    const std::string_view token = token_of(value);
    if (const KeyTarget* target = node.field_here(spelling)) {
      const Field& field = *target->field;
      if (std::exchange(last_seen[target->slot], count_) == count_) return fail(field, Why::twice, token);
      if (!field.list || token == "null") return read_scalar(value, token, field, cells[target->slot]);
      return token == "[" ? read_list(value, *target) : fail(field, Why::kind, token);
    }
    spelling |= Spelling{1} << node.parts;
    const KeyTarget* inside = node.field_below(spelling);
    if (inside == nullptr) return true;
    if (token != "{") return token == "null" || node.is_declared || fail(*inside->field, Why::parent, token);
    ondemand::object object;
    return value.get_object().get(object) == simdjson::SUCCESS && read_object(object, node, spelling);
  }

  bool read_list(ondemand::value& value, const KeyTarget& target) {
    ondemand::array array;
    if (value.get_array().get(array) != simdjson::SUCCESS) return false;
    std::vector<Cell>& elements = elements_[target.slot];
    elements.clear();
    for (auto result : array) {
      if (result.error() != simdjson::SUCCESS) return false;
      ondemand::value& element = result.value_unsafe();
      if (!read_scalar(element, token_of(element), *target.field, elements.emplace_back())) return false;
    }
    cells[target.slot] = Cell::of_list(elements);
    return true;
  }

  bool read_scalar(ondemand::value& value, std::string_view token, const Field& field, Cell& cell) {
    if (token.starts_with('"') && field.kind >= Kind::string) {
      std::string_view text = token.substr(1, token.size() - 2);
      const bool plain =
          text.size() < 16 ? *find_quote_or_escape(text.data()) == '"' : text.find('\\') == std::string_view::npos;
      if (!plain && value.get_string().get(text) != simdjson::SUCCESS) return false;
      if (field.kind > Kind::enumeration) return read_time(text, token, field, cell);
      cell = Cell::of_text(text);
    } else if (field.kind == Kind::boolean) {
      if (token == "true" || token == "false") cell = Cell::of_word(token.front() == 't' ? 1 : 0);
    } else if (field.kind == Kind::integer && is_json_number(token)) {
      if (const auto integer = read_integer(token)) cell = Cell::of_word(*integer);
    } else if (field.kind == Kind::number && is_json_number(token)) {
      if (const auto number = read_double(token)) cell = Cell::of_number(*number);
    }
    // `NaN` is not JSON, but Python writes it.
    return cell.present || token == "null" || (token == "NaN" && field.kind == Kind::number) ||
           fail(field, Why::kind, token);
  }

  bool read_time(std::string_view text, std::string_view token, const Field& field, Cell& cell) {
    if (field.kind == Kind::date) {
      if (const auto day = read_day(text)) cell = Cell::of_word(*day);
    } else if (const auto time = read_timestamp(text)) {
      if (!time->has_offset && !zone_) return fail(field, Why::no_offset, token);
      cell = Cell::of_word(time->has_offset ? time->micros : from_local(time->micros, *zone_));
    }
    return cell.present || fail(field, Why::kind, token);
  }

  Schema schema_;
  std::vector<Slot> named_;
  std::vector<KeyNode> nodes_;
  std::vector<std::vector<Cell>> elements_;
  std::optional<Zone> zone_;
  ondemand::parser parser_;
  std::string_view record_;
  std::uint64_t count_ = 0;
  Failure failure_;
};

RecordReader::RecordReader(const Schema& schema, std::span<const Slot> named)
    : impl_(std::make_unique<Impl>(schema, named)) {}
RecordReader::RecordReader(RecordReader&&) noexcept = default;
RecordReader::~RecordReader() = default;
bool RecordReader::read(std::string_view record) { return impl_->read(record); }
Diagnostic RecordReader::fault() const { return impl_->fault(); }
const Cell* RecordReader::cells() const { return impl_->cells.data(); }
bool RecordReader::has_seen(Slot slot) const { return impl_->last_seen[slot] != 0; }

void append_minified(std::string_view record, std::string& out) {
  const std::size_t start = out.size();
  std::size_t size = 0;
  out.resize(start + record.size() + RecordReader::padding);
  // This fails only on an unclosed string, which a good record does not have.
  [[maybe_unused]] const auto error = simdjson::minify(record.data(), record.size(), &out[start], size);
  out.resize(start + size);
}

// simdjson says that a record is malformed but not where, so the rule reader's parser is asked.
Diagnostic describe_malformed(std::string_view record) {
  const auto at = [&](std::size_t offset, std::string message, std::string help = {}) {
    return Diagnostic{.code = Code::bad_record,
                      .message = std::move(message),
                      .help = std::move(help),
                      .place = Faults(record, 1).place({offset, offset + 1})};
  };
  if (looks_like_utf16(record)) return at(0, "the records are UTF-16", "save them as UTF-8");
  if (record.starts_with("\x1F\x8B")) return at(0, "the records are compressed", "pipe them through `gunzip`");
  if (const std::size_t bad = find_invalid_utf8(record); bad != std::string_view::npos)
    return at(bad, "the record is not UTF-8");
  if (!trim(record).starts_with('{'))
    return at(0, "the record is not a JSON object",
              "records are JSON Lines, a JSON array or objects one after another");
  auto parsed = parse_json(record, {.values = 1'000'000});
  if (parsed || parsed.error().code() != Code::syntax) return at(0, "the record is not valid JSON");
  Diagnostic fault = std::move(parsed.error().diagnostics.front());
  fault.code = Code::bad_record;
  fault.message = fault.message == "the JSON is cut off" ? "the record is cut off"
                                                         : "the record is not valid JSON: " + fault.message;
  return fault;
}

}  // namespace stipule
