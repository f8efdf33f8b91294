// A mark is a parameter's number between two NULs, which no column name can hold.
#include <fmt/core.h>

#include <charconv>

#include "codegen/dialect.hpp"
#include "validator/json.hpp"

namespace stipule {
namespace {

// JavaScript rounds integers past 2^53, and Python's drivers refuse a large double that is spelled as an integer.
std::string write_param(const Value& value) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  const std::string json = to_json(value);
  if (const auto* integer = std::get_if<std::int64_t>(&value);
      integer != nullptr && (*integer >= exact || *integer <= -exact))
    return json_string(json);
  return std::holds_alternative<double>(value) && json.find_first_of(".e") == std::string::npos ? json + ".0" : json;
}

}  // namespace

std::string Parameters::add(Value value, std::string_view type) {
  values_.push_back(std::move(value));
  types_.emplace_back(type);
  return '\0' + std::to_string(values_.size() - 1) + '\0';
}

Query Parameters::finish(std::string_view marked, Placeholders style, char numbered_prefix) && {
  Query query{.named = style == Placeholders::named};
  const bool reusable = style == Placeholders::numbered || style == Placeholders::named;
  std::vector<std::size_t> numbers(values_.size());
  for (std::size_t at = 0; at < marked.size(); ++at) {
    if (marked[at] != '\0') {
      query.where.append(marked[at] == '%' && style == Placeholders::format ? 2 : 1, marked[at]);
      continue;
    }
    std::size_t index = 0;
    at = static_cast<std::size_t>(std::from_chars(&marked[at + 1], marked.data() + marked.size(), index).ptr -
                                  marked.data());
    if (numbers[index] == 0 || !reusable) {
      query.params.push_back(values_[index]);
      numbers[index] = query.params.size();
    }
    const std::string placeholder = style == Placeholders::numbered
                                        ? fmt::format("{}{}", numbered_prefix, numbers[index])
                                    : style == Placeholders::named  ? fmt::format(":p{}", numbers[index])
                                    : style == Placeholders::format ? "%s"
                                                                    : "?";
    const std::string& type = types_[index];
    query.where += type.empty()                 ? placeholder
                   : placeholder.front() == '$' ? fmt::format("{}::{}", placeholder, type)
                                                : fmt::format("CAST({} AS {})", placeholder, type);
  }
  return query;
}

std::string Query::to_json() const {
  std::vector<std::string> list;
  JsonObject by_name;
  for (const Value& param : params) {
    list.push_back(write_param(param));
    if (named) by_name.raw(fmt::format("p{}", list.size()), list.back());
  }
  JsonObject object;
  object.text("where", where).raw("params", named ? by_name.str() : json_list(list));
  if (needs_extension) object.text("extension", "stipule_sqlite");
  return object.str();
}

}  // namespace stipule
