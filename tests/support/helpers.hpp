#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/predicate.hpp"
#include "validator/json.hpp"

namespace stipule::testing {

/// The value, or a failed test that shows the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  return std::move(result).value();
}

/// The first error's code, or "ok".
template <class T>
std::string code_of(const Result<T>& result) {
  return result ? "ok" : std::string{name(result.error().code())};
}

/// All that a person would be shown, or "ok".
template <class T>
std::string report_of(const Result<T>& result) {
  return result ? "ok" : to_string(result.error());
}

inline bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
std::string repeated(std::string_view text, std::size_t times);

std::string read_whole(const std::filesystem::path& path);
/// The lines of a file in `tests/data`.
std::vector<Json> read_cases(std::string_view file);
Bindings bindings_of(const Json& test_case);

/// One field of each kind, for tests written by hand.
const Schema& shop();
inline Predicate rule(std::string_view text) { return must(check(shop(), text)); }

/// Removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;

  std::filesystem::path path;
};

}  // namespace stipule::testing
