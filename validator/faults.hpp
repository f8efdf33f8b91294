// Collects the faults found in one source text, and works out the place of each.
#pragma once

#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "validator/json.hpp"

namespace stipule {

class Faults {
 public:
  Faults(std::string_view source, std::size_t most) : source_(source), most_(most > 0 ? most : 1) {}

  /// From now on, places get a JSON pointer into this tree, which must outlive the collector.
  void point_into(const Json& root) { root_ = &root; }
  void add(Span span, Diagnostic diagnostic);
  [[nodiscard]] Place place(Span span) const;
  [[nodiscard]] std::string_view text(Span span) const { return source_.substr(span.begin, span.end - span.begin); }

  [[nodiscard]] bool any() const { return !found_.empty(); }
  [[nodiscard]] bool full() const { return found_.size() >= most_; }
  Error take() { return Error{std::move(found_)}; }

 private:
  std::string_view source_;
  std::size_t most_;
  const Json* root_ = nullptr;
  std::vector<Diagnostic> found_;
};

}  // namespace stipule
