// SQL is written with marks, which become placeholders once the whole of it is known.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stipule/sql.hpp"

namespace stipule::codegen {

/// Templates over a parameter's number and type. Empty where no driver of the engine has the style.
struct PlaceholderSyntax {
  Placeholders native = Placeholders::qmark;
  std::string_view numbered;
  std::string_view named = ":p{0}";
};

/// What the query being written needs when it runs.
class Parameters {
 public:
  /// Returns a mark to put in the SQL, as often as needed. With a type, the value is cast to it.
  std::string add(Value value, std::string_view type = {});
  /// Turns the marks into placeholders of a style that is not `native`.
  [[nodiscard]] Query finish(std::string_view marked, const PlaceholderSyntax& syntax, Placeholders style,
                             std::uint32_t first) const;

  bool needs_extension = false;

 private:
  std::vector<Value> values_;
  std::vector<std::string> types_;
};

/// Doubles each `%` for the `format` style.
std::string escaped(std::string_view sql, Placeholders style);

}  // namespace stipule::codegen
