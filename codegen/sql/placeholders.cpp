// A mark is a parameter's number between two NULs, which no name can hold.
#include "codegen/sql/placeholders.hpp"

#include <charconv>

#include "codegen/sql/dialect.hpp"
#include "validator/json.hpp"

namespace stipule::codegen {
namespace {

std::string placeholder(std::string_view form, std::size_t number, const std::string& type) {
  std::string bare = fill(form, number, type);
  if (type.empty() || form.find("{1}") != std::string_view::npos) return bare;
  return bare.front() == '$' ? fmt::format("{}::{}", bare, type) : fmt::format("CAST({} AS {})", bare, type);
}

std::string write_param(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return double_text(*number);
  const auto* integer = std::get_if<std::int64_t>(&value);
  return integer == nullptr || is_safe_integer(*integer) ? to_json(value) : json_string(to_json(value));
}

}  // namespace

std::string Parameters::add(Value value, std::string_view type) {
  values_.push_back(std::move(value));
  types_.emplace_back(type);
  return '\0' + std::to_string(values_.size() - 1) + '\0';
}

Query Parameters::finish(std::string_view marked, const PlaceholderSyntax& syntax, Placeholders style,
                         std::uint32_t first) const {
  Query query{.named = style == Placeholders::named, .first_parameter = first, .needs_extension = needs_extension};
  const bool reusable = style == Placeholders::numbered || style == Placeholders::named;
  const std::string_view form = style == Placeholders::numbered ? syntax.numbered
                                : style == Placeholders::named  ? syntax.named
                                : style == Placeholders::format ? "%s"
                                                                : "?";
  std::vector<std::size_t> numbers(values_.size());
  for (std::size_t mark = 0; (mark = marked.find('\0')) != std::string_view::npos;) {
    query.where += escaped(marked.substr(0, mark), style);
    std::size_t index = 0;
    std::from_chars(&marked[mark + 1], marked.data() + marked.size(), index);
    marked.remove_prefix(marked.find('\0', mark + 1) + 1);
    if (numbers[index] == 0 || !reusable) {
      numbers[index] = first + query.params.size();
      query.params.push_back(values_[index]);
    }
    query.where += placeholder(form, numbers[index], types_[index]);
  }
  query.where += escaped(marked, style);
  return query;
}

std::string escaped(std::string_view sql, Placeholders style) {
  std::string out;
  for (const char c : sql) out.append(c == '%' && style == Placeholders::format ? 2 : 1, c);
  return out;
}

}  // namespace stipule::codegen

namespace stipule {

std::string Query::to_json() const {
  std::vector<std::string> list;
  JsonObject by_name;
  for (const Value& param : params) {
    const std::size_t number = first_parameter + list.size();
    list.push_back(codegen::write_param(param));
    if (named) by_name.raw(fmt::format("p{}", number), list.back());
  }
  JsonObject object;
  object.text("where", where).raw("params", named ? by_name.str() : json_list(list));
  if (!select.empty()) object.text("select", select);
  if (needs_extension) object.text("extension", "stipule_sqlite");
  return object.str();
}

}  // namespace stipule
