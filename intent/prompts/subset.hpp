// Parts of a schema, as schemas of their own.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "stipule/schema.hpp"

namespace stipule {

/// The named fields, and those nested in them. Fails with `bad-usage` on a name that stands for none.
Result<Schema> named_fields(const Schema& schema, std::span<const std::string> names);

struct Room {
  std::size_t fields;
  std::size_t enum_values;  ///< of each field
};

/// What fits, chosen by the words that it shares with the text, in the schema's order.
Schema relevant_fields(const Schema& schema, std::string_view text, Room room);

}  // namespace stipule
