// A first schema, from sample records.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/schema.hpp"

namespace stipule {

struct Json;

/// Gives each field the narrowest kind that fits all its samples, so that every sample can be read with the result.
/// It never guesses an enum: a sample cannot show that a list of values is complete.
class SchemaInference {
 public:
  /// Fails with `bad-record`.
  Result<void> add(std::string_view record);
  /// A field with no one kind is listed as untestable, with the reason.
  [[nodiscard]] Result<Schema> finish() const;

 private:
  struct Seen {
    std::string name;
    unsigned shapes = 0;
    unsigned element_shapes = 0;
  };
  void add(const Json& value, const std::string& name);

  std::vector<Seen> fields_;
  std::map<std::string, std::size_t> index_;
};

}  // namespace stipule
