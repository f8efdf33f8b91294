// Files and the terminal. Results go to standard output; messages go to standard error.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "stipule/error.hpp"

namespace stipule::cli {

/// Stops once it has more than `most` bytes, so that the caller's limit refuses a huge file quickly.
Result<std::string> read_file(const std::string& path, std::size_t most);
/// Replaces the file whole or not at all.
Result<void> write_file(const std::string& path, std::string_view bytes);

Result<void> print(std::string_view text);
void tell(std::string_view text);
void tell(const Error& error);
void tell(std::span<const Diagnostic> diagnostics);
/// A bar on a terminal; elsewhere a line for each tenth.
class ProgressBar {
 public:
  void operator()(std::string_view what, std::uint64_t done, std::uint64_t total);

 private:
  std::uint64_t shown_ = UINT64_MAX;
};

}  // namespace stipule::cli
