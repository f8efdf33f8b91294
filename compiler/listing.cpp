// A program for people to read.
#include <fmt/core.h>

#include <cmath>

#include "compiler/bytecode.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string show(const Value& value, Kind kind) {
  if (const auto* number = std::get_if<double>(&value); number != nullptr && std::isinf(*number))
    return *number > 0 ? "max" : "min";
  const auto* word = std::get_if<std::int64_t>(&value);
  if (word == nullptr) return to_json(value);
  if (*word == INT64_MAX || *word == INT64_MIN) return *word > 0 ? "max" : "min";
  if (kind == Kind::timestamp) return to_string(Instant{std::chrono::microseconds{*word}});
  if (kind == Kind::date) return to_string(Day{std::chrono::days{*word}});
  return kind == Kind::boolean ? to_json(*word != 0) : to_json(value);
}

std::string show(const Late& late, const Schema& schema) {
  const auto* param = std::get_if<ParamRef>(&late.source);
  std::string source =
      param != nullptr ? ":" + write_name(schema.params()[param->index].name) : time_of(late.source)->text;
  switch (late.use) {
    case Late::Use::period_start: return fmt::format("start({})", source);
    case Late::Use::period_end: return fmt::format("end({})", source);
    case Late::Use::enum_range: return fmt::format("values({} {})", symbol(late.relation), source);
    case Late::Use::value: break;
  }
  return source;
}

std::string show_test(const Instruction& in, const Predicate& predicate) {
  const Schema& schema = predicate.schema();
  const OpcodeInfo& row = info(in.opcode);
  std::vector<std::string> words;
  if (row.field != Holding::none) words.push_back(write_name(schema[in.field].name));
  if (row.has_relation) words.emplace_back(symbol(in.relation));

  const Kind kind = row.field == Holding::none || row.field == Holding::list ? Kind::integer : schema[in.field].kind;
  std::vector<std::string> values;
  for (const Value& value : in.operand.fixed) values.push_back(show(value, kind));
  if (in.operand.late) {
    words.push_back(show(predicate.data().late[*in.operand.late], schema));
  } else if (row.argument == Argument::field || row.argument == Argument::integer_field) {
    words.push_back(write_name(schema[in.other].name));
  } else if (row.argument != Argument::none) {
    words.push_back(row.argument == Argument::set ? "{" + join(values, ", ") + "}" : join(values, " .. "));
  }
  if (in.fold) words.emplace_back("folded");
  return printable(join(words, " "));
}

}  // namespace

std::string Program::listing() const {
  std::string out;
  for (const Instruction& in : data_->code) {
    out += fmt::format("{:>3}  ", &in - data_->code.data());
    if (in.opcode <= Opcode::reject) {
      out += fmt::format("{}\n", info(in.opcode).name);
    } else {
      out += fmt::format("{:<15}{}  ? {} : {}\n", info(in.opcode).name, show_test(in, predicate()), in.if_true,
                         in.if_false);
    }
  }
  return out;
}

}  // namespace stipule
