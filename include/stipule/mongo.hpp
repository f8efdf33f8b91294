// A rule as a MongoDB filter that selects the same records as the bytecode.
#pragma once

#include <string>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

/// Both are Extended JSON.
struct MongoQuery {
  std::string filter;
  /// Pass it beside the filter, or the collection's own collation applies.
  std::string collation = R"({"locale":"simple"})";

  /// `{"filter": ..., "collation": ...}`
  [[nodiscard]] std::string to_json() const;
};

/// Fails with `unsupported-by-target` where MongoDB cannot give the exact answer. The filter holds the operands, so
/// call this again for a later `now`.
Result<MongoQuery> to_mongo(const Predicate& predicate, const Bindings& bindings = {});

}  // namespace stipule
