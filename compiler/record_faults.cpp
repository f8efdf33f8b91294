#include "compiler/record_faults.hpp"

#include <fmt/core.h>

#include "validator/faults.hpp"
#include "validator/number.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string describe_token(std::string_view token) {
  if (token.starts_with('{')) return "an object";
  if (token.starts_with('[')) return "a list";
  return token.starts_with('"') ? "the string " + ticked(token) : ticked(token);
}

std::string_view advice(Kind kind, std::string_view token) {
  if (kind == Kind::date) return R"(a date is written "2027-03-01")";
  if (kind == Kind::timestamp) return R"(a timestamp is written "2027-03-01T09:30:00Z")";
  if (kind == Kind::integer && is_json_number(token))
    return "an integer is whole and fits in 64 bits; declare other numbers as `number`";
  return {};
}

}  // namespace

Diagnostic describe(const FieldFault& fault, std::string_view record) {
  using Why = FieldFault::Why;
  const Field& field = *fault.field;
  const std::string name = ticked(field.name);
  const auto at = static_cast<std::size_t>(fault.token.data() - record.data());
  Diagnostic out{
      .code = Code::bad_record, .field = field.name, .place = Faults(record, 1).place({at, at + fault.token.size()})};
  if (fault.why == Why::twice) {
    out.message = fmt::format("{} appears twice in the record", name);
  } else if (fault.why == Why::parent_twice) {
    out.message = fmt::format("the object that holds {} appears twice in the record", name);
  } else if (fault.why == Why::parent) {
    out.message = fmt::format("{} should be inside an object, but here is {}", name, describe_token(fault.token));
  } else if (fault.why == Why::no_offset) {
    out.message = fmt::format("{} has no UTC offset, and the schema has no `timezone` to read it in", name);
    out.help = R"(add one to the schema, such as "timezone": "UTC")";
  } else {
    out.message =
        fmt::format("{} is declared as {}, but here is {}", name, kind_name(field), describe_token(fault.token));
    out.help = advice(field.kind, fault.token);
  }
  return out;
}

// The record reader does not keep track of where it failed, so the parser for rules is asked.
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
  auto parsed = parse_json(record, {.values = 1'000'000, .allow_nan = true});
  if (parsed || parsed.error().code() != Code::syntax) return at(0, "the record is not valid JSON");
  Diagnostic fault = std::move(parsed.error().diagnostics.front());
  fault.code = Code::bad_record;
  fault.message = fault.message == "the JSON is cut off" ? "the record is cut off"
                                                         : "the record is not valid JSON: " + fault.message;
  return fault;
}

}  // namespace stipule
