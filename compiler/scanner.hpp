// Finds where a record ends, by its brackets and strings alone. JSON Lines seldom needs it: there a line is tried as a
// record first. It can be resumed when more text has arrived, so a huge record is still scanned once.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace stipule {

/// Offsets from the record's first byte.
struct Extent {
  std::size_t end;   ///< of the record, or of what is left of it
  std::size_t next;  ///< where to look for the next one
  bool whole;
};

class Scanner {
 public:
  /// For an element of an array, which may be any value.
  static Scanner element() { return Scanner{std::nullopt}; }
  /// For a record among records. After a broken one, the next is an object that starts a line and is indented no
  /// further, so that neither its own inner objects are taken for records nor a good line is lost.
  static Scanner record(std::size_t indent) { return Scanner{indent}; }

  /// `text` starts at the record and grows from call to call. Empty while more is needed; never when `complete`.
  std::optional<Extent> scan(std::string_view text, bool complete);

 private:
  enum class State : unsigned char { inside, closed, broken };
  explicit Scanner(std::optional<std::size_t> indent) : indent_(indent) {}
  void scan_value(std::string_view text);
  std::optional<Extent> find_restart(std::string_view text, bool complete);

  std::optional<std::size_t> indent_;
  State state_ = State::inside;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool at_line_start_ = false;
  char last_ = ',';
};

}  // namespace stipule
