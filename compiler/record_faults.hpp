// Why a record was refused, put into words. Only a bad record comes here, so none of it needs to be fast.
#pragma once

#include <cstdint>
#include <string_view>

#include "stipule/error.hpp"
#include "stipule/schema.hpp"

namespace stipule {

struct FieldFault {
  enum class Why : std::uint8_t { kind, twice, parent, parent_twice, no_offset };
  const Field* field = nullptr;
  Why why = Why::kind;
  std::string_view token;  ///< inside the record
};

/// Both are placed within the record.
Diagnostic describe(const FieldFault& fault, std::string_view record);
Diagnostic describe_malformed(std::string_view record);

}  // namespace stipule
