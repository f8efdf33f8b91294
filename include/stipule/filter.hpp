// Streams of records: JSON Lines, a JSON array or concatenated objects, in constant memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/limits.hpp"
#include "stipule/program.hpp"

namespace stipule {

/// A source of bytes, to be read once.
struct Input {
  std::string name;
  /// Fills some of the buffer and returns how much; 0 at the end, or once asked to stop.
  std::function<Result<std::size_t>(std::span<char> buffer, const std::stop_token& stop)> read;

  /// Opened when first read, and closed at its end.
  static Input file(const std::string& path);
  static Input standard_input();
  /// The text must outlive the input.
  static Input text(std::string_view text);
};

struct FilterOptions {
  Bindings bindings;
  /// Gets matching records in input order, one a line and many a call. A JSON Lines record is passed on byte for byte.
  /// Leave it empty only to count. Callbacks are called one at a time, from any thread, and must not throw.
  std::function<Result<void>(std::string_view lines)> on_matches;
  /// Gets each bad record, which is then skipped. When it is empty, the first bad record ends the run.
  std::function<void(const Diagnostic& fault)> on_bad_record;
  /// `$changed` compares with the last record that has the same value in this field; if empty, with the last record.
  /// Such a rule runs on one thread and keeps one record a key.
  std::string key;
  /// 0 for one a core.
  unsigned threads = 0;
  std::size_t record_bytes = Limits{}.record_bytes;
};

struct FilterSummary {
  std::uint64_t records = 0;  ///< skipped ones included
  std::uint64_t matches = 0;
  std::uint64_t skipped = 0;
  /// One for each field that the rule names and no record has.
  std::vector<Diagnostic> warnings;
};

Result<FilterSummary> filter(const Program& program, std::span<const Input> inputs, const FilterOptions& options);

/// Runs `SchemaInference` over every record.
Result<Schema> infer_schema(std::span<const Input> inputs);

}  // namespace stipule
