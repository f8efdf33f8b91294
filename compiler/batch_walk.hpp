// Walks the records of one batch, and places each fault in its input.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "compiler/batches.hpp"
#include "compiler/record_faults.hpp"

namespace stipule {

/// What a batch held. Lines and records are counted from the batch's start until `Progress` places them.
struct Walk {
  struct Fault {
    Diagnostic diagnostic;
    std::size_t record;  ///< 0 where the line is enough to find it
  };
  const Input* input = nullptr;
  std::size_t lines = 0;
  std::size_t records = 0;
  std::vector<Fault> bad_records;
  std::optional<Diagnostic> fatal;
};

/// `visitor.take(record, is_line)` returns whether the text is a good record, and has no effect if not: a line is
/// offered first, in the hope that it is one. `visitor.fault()` then says what was wrong.
template <class Visitor>
Walk walk(const Batch& batch, Visitor& visitor, bool skip_bad) {
  const std::string_view text = batch.text();
  Walk walk{batch.input};
  std::size_t at = 0;
  const auto advance = [&](std::size_t to) {
    const std::string_view passed = text.substr(0, to);
    for (at = passed.find('\n', at); at < to; at = passed.find('\n', at + 1)) ++walk.lines;
    at = to;
  };
  // Returns whether to go on.
  const auto offer = [&](std::size_t size, bool whole, std::optional<std::size_t> indent) {
    ++walk.records;
    const std::string_view record = text.substr(at, size);
    if (whole && visitor.take(record, false)) return true;
    Diagnostic fault =
        whole ? visitor.fault() : describe_malformed(record.substr(0, record.find_last_not_of(" \t\r\n") + 1));
    if (fault.place.line <= 1) fault.place.column = indent && fault.place.column > 0 ? fault.place.column + *indent : 0;
    fault.place.line = std::max<std::size_t>(fault.place.line, 1) + walk.lines;
    walk.bad_records.push_back({std::move(fault), indent ? 0 : walk.records});
    return skip_bad;
  };

  if (batch.elements) {
    for (const Span element : *batch.elements) {
      advance(element.begin);
      if (!offer(element.end - at, true, std::nullopt)) return walk;
    }
    advance(text.size());
  }
  for (bool line_start = true; at < text.size();) {
    if (line_start) {
      const std::size_t end = std::min(text.find('\n', at), text.size());
      const std::string_view line = text.substr(at, end - at - (end > at && text[end - 1] == '\r' ? 1 : 0));
      const std::size_t last = line.ends_with('}') ? line.size() - 1 : line.find_last_not_of(" \t");
      if (last != std::string_view::npos && line[last] == '}' && visitor.take(line, true)) {
        ++walk.records;
        walk.lines += end < text.size() ? 1 : 0;
        at = end + 1;
        continue;
      }
    }
    const std::size_t start = skip_blank(text, at);
    const auto indent = indent_at(text, start);
    if (start == text.size() || (indent && start - *indent > at)) {
      advance(start == text.size() ? start : start - *indent);
      line_start = true;
      continue;
    }
    at = start;
    const Extent extent = *Scanner::record(indent.value_or(0)).scan(text.substr(at), true);
    if (!offer(extent.end, extent.whole, indent)) return walk;
    advance(at + extent.next);
    line_start = text[at - 1] == '\n';
  }
  walk.fatal = batch.fault;
  return walk;
}

/// How far into its input the next batch begins. Give it the walks in order.
class Progress {
 public:
  void place(Walk& walk) {
    if (walk.input != input_) lines_ = records_ = 0;
    input_ = walk.input;
    for (Walk::Fault& fault : walk.bad_records) {
      place(fault.diagnostic.place);
      if (fault.record != 0) fault.diagnostic.message += " (record " + std::to_string(records_ + fault.record) + ")";
    }
    if (walk.fatal && walk.fatal->code == Code::bad_record) place(walk.fatal->place);
    lines_ += walk.lines;
    records_ += walk.records;
  }

 private:
  void place(Place& place) const {
    place.file = input_->name;
    place.line += lines_;
  }

  const Input* input_ = nullptr;
  std::size_t lines_ = 0;
  std::size_t records_ = 0;
};

}  // namespace stipule
