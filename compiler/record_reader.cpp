#include "compiler/record_reader.hpp"

#include <algorithm>
#include <array>

#include "validator/number.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Why = FieldFault::Why;

constexpr std::array<std::string_view, 2> booleans{"false", "true"};

// How a token's first character changes the depth of brackets. The two kinds are counted apart, in one number.
constexpr auto depth_change = [] {
  std::array<std::int64_t, 256> table{};
  table['{'] = 1;
  table['['] = std::int64_t{1} << 32U;
  table['}'] = -table['{'];
  table[']'] = -table['['];
  return table;
}();

constexpr auto starts_scalar = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) table[c] = depth_change[c] == 0 && c != ',' && c != ':';
  return table;
}();

}  // namespace

RecordReader::RecordReader(const Schema& schema, std::span<const Slot> named)
    : schema_(schema),
      named_(named.begin(), named.end()),
      nodes_(make_key_tree(schema_, named)),
      cells_(schema.fields().size()),
      last_seen_(cells_.size()),
      last_entered_(nodes_.size()),
      elements_(cells_.size()) {
  for (const KeyNode& node : nodes_) noted_.resize(noted_.size() + node.edges.size());
  if (!schema.timezone().empty()) zone_ = find_zone(schema.timezone());
}

void RecordReader::look_ahead(std::string_view text) {
  text_ = text.data();
  ahead_ = tokenizer_.split(text);
  next_ = ahead_.data();
}

// One bad record spoils the tokens of the text around it. Its neighbours are then tokenized one by one.
[[gnu::always_inline]] inline RecordReader::Token RecordReader::find_start(std::string_view record) {
  if (!ahead_.empty()) {
    const auto offset = static_cast<std::uint32_t>(record.data() - text_);
    if (*next_ != offset) next_ = std::lower_bound(ahead_.data(), ahead_.data() + ahead_.size(), offset);
    if (*next_ == offset) return next_;
    ahead_ = {};
  }
  text_ = record.data();
  return tokenizer_.split(record).data();
}

bool RecordReader::read(std::string_view record) {
  record_ = record;
  fault_.field = nullptr;
  unescaped_size_ = 0;
  ++count_;
  for (const Slot slot : named_) cells_[slot] = {};
  if (!record.starts_with('{')) record = trim(record);
  Token token = record.starts_with('{') ? find_start(record) : nullptr;
  if (token == nullptr) return false;
  limit_ = *token + static_cast<std::uint32_t>(record.size());
  token = read_object(token, nodes_.front(), 0);
  if (token == nullptr) std::ranges::fill(noted_, nullptr);
  if (token == nullptr || *token < limit_) return false;
  next_ = token;
  return true;
}

Diagnostic RecordReader::fault() const {
  return fault_.field != nullptr ? describe(fault_, record_) : describe_malformed(record_);
}

// A token runs up to the next one, less the spaces between them.
[[gnu::always_inline]] inline std::string_view RecordReader::text_of(Token token) const {
  const char* end = text_ + std::min(token[1], limit_);
  while (static_cast<unsigned char>(end[-1]) <= ' ' && is_space(end[-1])) --end;
  return {text_ + token[0], end};
}

[[gnu::always_inline]] inline std::optional<std::string_view> RecordReader::content_of(Token token) {
  const std::string_view quoted = text_of(token);
  const std::string_view content{quoted.data() + 1, quoted.size() - 2};
  return has_backslash(content) ? unescape(quoted) : content;
}

std::optional<std::string_view> RecordReader::unescape(std::string_view quoted) {
  // Room for all that the record holds is made at once, so that earlier cells are not moved.
  if (unescaped_.size() < record_.size() + json_padding) unescaped_.resize(record_.size() + json_padding);
  const auto text = tokenizer_.unescape(quoted.data(), &unescaped_[unescaped_size_]);
  if (text) unescaped_size_ += text->size();
  return text;
}

[[gnu::always_inline]] inline RecordReader::Token RecordReader::skip(Token token) const {
  if (starts_scalar[byte_at(token)]) return token + 1;
  if (depth_change[byte_at(token)] <= 0) return nullptr;
  for (std::int64_t depth = 0; *token < limit_;) {
    depth += depth_change[byte_at(token++)];
    if (depth == 0) return token;
  }
  return nullptr;
}

RecordReader::Token RecordReader::fail(Token token, const Field& field, Why why) {
  if (starts_scalar[byte_at(token)] || depth_change[byte_at(token)] > 0) fault_ = {&field, why, text_of(token)};
  return nullptr;
}

[[gnu::always_inline]] inline RecordReader::Token RecordReader::read_scalar(Token token, const Field& field,
                                                                            Cell& cell) {
  if (text_[*token] == '"' && field.kind >= Kind::string) {
    const auto content = content_of(token);
    if (!content) return nullptr;
    if (field.kind > Kind::enumeration) return read_time(token, *content, field, cell);
    cell = Cell::of_text(*content);
    return token + 1;
  }
  const std::string_view text = text_of(token);
  if (field.kind == Kind::integer) {
    auto integer = read_short_natural(text);
    if (!integer && is_json_number(text)) integer = read_integer(text);
    if (integer) cell = Cell::of_word(*integer);
  } else if (field.kind == Kind::number) {
    if (const auto number = is_json_number(text) ? read_double(text) : std::nullopt) cell = Cell::of_number(*number);
    if (text == "NaN") return token + 1;  // It is not JSON, but Python writes it.
  } else if (field.kind == Kind::boolean && equals(text, booleans[text.front() == 't' ? 1 : 0])) {
    cell = Cell::of_word(text.front() == 't' ? 1 : 0);
  }
  return cell.present || equals(text, "null") ? token + 1 : fail(token, field, Why::kind);
}

RecordReader::Token RecordReader::read_time(Token token, std::string_view text, const Field& field, Cell& cell) {
  if (field.kind == Kind::date) {
    if (const auto day = read_day(text)) cell = Cell::of_word(*day);
  } else if (const auto time = read_timestamp(text)) {
    if (!time->has_offset && !zone_) return fail(token, field, Why::no_offset);
    cell = Cell::of_word(time->has_offset ? time->micros : from_local(time->micros, *zone_));
  }
  return cell.present ? token + 1 : fail(token, field, Why::kind);
}

RecordReader::Token RecordReader::read_list(Token token, const KeyTarget& target) {
  if (text_[*token] != '[') return text_of(token) == "null" ? token + 1 : fail(token, *target.field, Why::kind);
  if (text_[token[1]] == ']') return token + 2;
  std::vector<Cell>& elements = elements_[target.slot];
  elements.clear();
  do {
    if (token[2] >= limit_) return nullptr;
    token = read_scalar(token + 1, *target.field, elements.emplace_back());
  } while (token != nullptr && text_[*token] == ',');
  cells_[target.slot] = Cell::of_list(elements);
  return token != nullptr && text_[*token] == ']' ? token + 1 : nullptr;
}

[[gnu::always_inline]] inline RecordReader::Token RecordReader::read_member(Token token, const KeyNode& node,
                                                                            Spelling spelling) {
  if (const KeyTarget* target = node.field_here(spelling)) {
    const Field& field = *target->field;
    if (std::exchange(last_seen_[target->slot], count_) == count_) return fail(token, field, Why::twice);
    return field.list ? read_list(token, *target) : read_scalar(token, field, cells_[target->slot]);
  }
  spelling |= Spelling{1} << node.parts;
  const KeyTarget* inside = node.field_below(spelling);
  if (inside == nullptr) return skip(token);
  // Most readers keep only the last of two equal keys, and would not see what we read from the first.
  const std::pair visit{count_, spelling};
  if (std::exchange(last_entered_[node.number], visit) == visit) return fail(token, *inside->field, Why::parent_twice);
  if (text_[*token] == '{') return read_object(token, node, spelling);
  const bool is_wrong = !node.is_declared && text_of(token) != "null";
  return is_wrong ? fail(token, *inside->field, Why::parent) : skip(token);
}

std::uint32_t RecordReader::look_up(Token key, const KeyNode& parent) {
  const auto content = content_of(key);
  return content ? parent.edge_of(*content) : 0;
}

// A member in its usual place is read at once. Any other is only noted, which takes no branch that depends on its key,
// and is read at the end in a fixed order. Records with shuffled keys would otherwise mispredict on every member.
RecordReader::Token RecordReader::read_object(Token token, const KeyNode& parent, Spelling spelling) {
  const char* const text = text_;
  const std::uint32_t limit = limit_;
  if (token[1] < limit && text[token[1]] == '}') return token + 2;
  Token* const noted = noted_.data();
  KeyMemo::Entry* last = memo_.start(parent);
  do {
    // A key, a colon, a value and what follows it.
    const Token key = token + 1;
    if (key[3] >= limit) return nullptr;
    const bool usual = last->next->is_at(text + key[0], parent);
    if (!usual) {
      if (text[key[0]] != '"' || text[key[1]] != ':') return nullptr;
      last->next = memo_.find(parent, {text + key[0], text + key[1] + 1}, [&] { return look_up(key, parent); });
    }
    last = last->next;
    const std::uint32_t edge = last->edge;
    if (usual ? edge != 0 : noted[edge] != nullptr) {
      token = read_member(key + 2, *parent.edges[edge - parent.first_edge], spelling);
    } else {
      noted[edge] = key + 2;
      noted[0] = nullptr;
      token = skip(key + 2);
    }
    if (token == nullptr || *token >= limit) return nullptr;
  } while (text[*token] == ',');

  Token* value = noted + parent.first_edge;
  for (const KeyNode* node : parent.edges) {
    const Token at = std::exchange(*value++, nullptr);
    if (at != nullptr && read_member(at, *node, spelling) == nullptr) return nullptr;
  }
  return text[*token] == '}' ? token + 1 : nullptr;
}

}  // namespace stipule
