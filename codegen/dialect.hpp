// What differs between SQL engines. The writer owns structure, missing values and placeholders; a dialect says how one
// test on a value that is present is spelled.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/sql.hpp"

namespace stipule {

/// The parameters of the query being written.
class Parameters {
 public:
  /// Returns a mark to put in the SQL, as often as needed. With a type, the value is cast to it.
  std::string add(Value value, std::string_view type = {});
  /// Turns the marks into placeholders.
  Query finish(std::string_view marked, Placeholders style, char numbered_prefix) &&;

 private:
  std::vector<Value> values_;
  std::vector<std::string> types_;
};

/// One test, with its operand bound.
struct Subject {
  const Field& field;
  std::string column;  ///< quoted
  std::span<const Value> values;
  bool late;  ///< the SQL text must not depend on `values`, nor on how many there are
  bool ignore_case;
  Parameters& parameters;

  [[nodiscard]] bool is_text() const { return field.kind == Kind::string || field.kind == Kind::enumeration; }
  [[nodiscard]] const std::string& text() const { return std::get<std::string>(values.front()); }
};

/// 0 means no limit.
struct EngineLimits {
  std::size_t parameters = 0;
  std::size_t name_bytes = 0;
  std::size_t parser_stack = 0;
  std::size_t expression_height = 0;
};

struct SqlDialect {
  std::string_view name;
  char quote;
  Placeholders placeholders;
  char numbered_prefix;
  std::string_view always;
  std::string_view never;
  EngineLimits limits;
  bool matches_need_extension;

  // Templates over a column.
  std::string_view is_not_nan;  ///< empty where NaN cannot be stored
  std::string_view is_instant;  ///< empty where a timestamp column can hold nothing else
  std::string_view as_double;
  std::string_view as_bytes;    ///< text that compares byte by byte
  std::string_view as_instant;  ///< a timestamp that compares in time order
  std::string_view list_size;   ///< 0 for NULL
  std::string_view integer_type;

  // Each returns terms joined by AND. They fail with the reason why the engine cannot run the test.
  Result<std::string> (*compare)(const Subject&, Relation);
  Result<std::string> (*one_of)(const Subject&);
  Result<std::string> (*substring)(const Subject&, Position);
  Result<std::string> (*matches)(const Subject&, const PatternNode&);
  /// Alone among them, this must be right for a NULL column.
  Result<std::string> (*holds)(const Subject&, bool all);
};

extern const SqlDialect sqlite_dialect;
extern const SqlDialect postgres_dialect;

}  // namespace stipule
