// The usual way to spell each test, from a dialect's templates.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "codegen/sql/dialect.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

// For ASCII operands, `lower` is quick, and differs from case folding only in these letters.
std::string lowered(const Subject& s, std::string text) {
  const auto replace = [&](char letter, const char* from, const char* to) {
    const auto has_it = [&](const Value& value) {
      return std::get<std::string>(value).find(letter) != std::string::npos;
    };
    if (std::ranges::any_of(s.values, has_it))
      text = fmt::format("replace({}, {}, {})", text, s.bind_text(from), s.bind_text(to));
  };
  replace('k', "\u212A", "k");
  replace('s', "\u017F", "s");
  if (s.dialect.lower == Lower::unicode) replace('i', "\u0130", "\u0131");
  return fmt::format("lower({})", text);
}

// Only letters that fold to one of the operand's matter, so those are mapped.
std::string translated(const Subject& s, const std::string& text) {
  std::set<char32_t> letters;
  for (const Value& value : s.values) {
    for (std::string_view rest = std::get<std::string>(value); !rest.empty();) letters.insert(take_character(rest));
  }
  std::string from;
  std::string to;
  for (const char32_t letter : letters) {
    for (const char32_t other : fold_set(letter)) {
      if (other == letter) continue;
      append_character(from, other);
      append_character(to, letter);
    }
  }
  return fmt::format("{}({}, {}, {})", s.dialect.translate, text, s.bind_text(from), s.bind_text(to));
}

}  // namespace

bool Subject::is_spelled_out() const { return !late && values.size() <= dialect.most_spelled_out; }

bool Subject::needs_folding() const {
  const auto is_ascii = [](const Value& value) {
    return std::ranges::all_of(std::get<std::string>(value), [](unsigned char c) { return c < 0x80; });
  };
  return ignore_case && (late || dialect.lower == Lower::unusable || !std::ranges::all_of(values, is_ascii));
}

std::string Subject::bind(const Value& value) const {
  const auto* number = std::get_if<double>(&value);
  if (number != nullptr && !dialect.read_double.empty() &&
      (late || std::abs(*number) > 1e15 || std::trunc(*number) != *number))
    return fill(dialect.read_double, parameters.add(double_text(*number), dialect.type(Kind::string)));
  return is_text ? bind_text(std::get<std::string>(value)) : parameters.add(dialect.encode(kind, value), type);
}

std::string Subject::bind_text(std::string text) const { return dialect.bind_text(*this, std::move(text)); }

std::string Subject::bind_list() const {
  const bool as_doubles = kind == Kind::number && !dialect.read_doubles.empty();
  return fill(as_doubles ? dialect.read_doubles : dialect.unpack, bind_text(dialect.pack(*this)), type);
}

std::string Subject::comparable(std::string_view value) const {
  if (!is_text) return fill(kind == Kind::timestamp ? dialect.as_instant : "{0}", value);
  std::string bytes = fill(dialect.as_bytes, value);
  if (!ignore_case) return bytes;
  return needs_folding() ? translated(*this, bytes) : lowered(*this, bytes);
}

Result<std::string> usual::compare(const Subject& s, Relation relation) {
  return fmt::format("{} {} {}", s.comparable(s.column), symbol(relation), s.bind(s.values.front()));
}

Result<std::string> usual::one_of(const Subject& s) {
  if (!s.is_spelled_out()) return fill(s.dialect.in_list, s.comparable(s.column), s.bind_list());
  std::vector<std::string> marks;
  marks.reserve(s.values.size());
  for (const Value& value : s.values) marks.push_back(s.bind(value));
  return fmt::format("{} IN ({})", s.comparable(s.column), join(marks, ", "));
}

Result<std::string> usual::substring(const Subject& s, Position position) {
  return fill(s.dialect.substrings[static_cast<std::size_t>(position)], s.comparable(s.column), s.bind_text(s.text()));
}

Result<std::string> usual::matches(const Subject& s, const PatternNode& pattern) {
  STIPULE_TRY(std::string written, write_regex(s.dialect.regex, pattern));
  return fill(s.dialect.search, s.comparable(s.column), s.bind_text(std::move(written)));
}

Result<std::string> usual::holds(const Subject& s, bool all) {
  const bool is_native = s.field.stored_as == StoredAs::uuid || s.field.stored_as == StoredAs::enumeration;
  const std::string element = s.comparable(fill(is_native ? s.dialect.as_text : "{0}", "_e"));
  const std::string list = element == "_e" ? s.column : fill(s.dialect.map_list, s.column, element);
  if (s.is_single()) return fill(s.dialect.holds_one, list, s.bind(s.values.front()));
  return fill(all ? s.dialect.holds_all : s.dialect.holds_any, list, s.bind_list());
}

Value usual::encode(Kind kind, const Value& value) { return kind >= Kind::timestamp ? text_of(kind, value) : value; }

// Each member is a string, so that the engine's JSON reader cannot round it.
std::string usual::pack(const Subject& s) {
  std::vector<std::string> members;
  members.reserve(s.values.size());
  for (const Value& value : s.values) members.push_back(text_of(Kind::string, s.dialect.encode(s.kind, value)));
  return json_strings(members);
}

std::string usual::bind_text(const Subject& s, std::string text) {
  return s.parameters.add(std::move(text), s.dialect.type(Kind::string));
}

std::string usual::quote(std::string_view name) { return enclosed(name, '`'); }

Value encode_without_zone(Kind kind, const Value& value) {
  if (kind != Kind::timestamp) return usual::encode(kind, value);
  std::string text = text_of(kind, value);
  text.pop_back();
  return text.replace(text.find('T'), 1, " ");
}

std::string key_literal(const Subject& s, const std::string& key) {
  const auto is_plain = [](char c) {
    return is_alphanumeric(c) || std::string_view{"_-./ $\""}.find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(key, is_plain) ? "'" + key + "'" : s.bind_text(key);
}

JsonPlace find_in_json(const Subject& s, std::string_view search) {
  const auto has_one_spelling = [](char c) {
    return is_alphanumeric(c) || c == '_' || c == '-' || c == '.' || c == ' ';
  };
  std::string document = s.column;
  std::string path = "$";
  for (const std::string& key : s.field.column_path) {
    if (search.empty() || std::ranges::all_of(key, has_one_spelling)) {
      path += "." + json_string(key);
    } else {
      document = fill(search, document, key_literal(s, std::exchange(path, "$")), s.bind_text(key));
    }
  }
  return {document, key_literal(s, path)};
}

Result<void> refuse_text_time(const Subject& s) {
  if (s.kind != Kind::timestamp) return success();
  return cannot("it cannot read a time with an offset from inside a column",
                "store it as Unix time, or in a column of its own");
}

}  // namespace stipule::codegen
