// A rule as bytecode, and the matcher that runs it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"
#include "stipule/record.hpp"

namespace stipule {

/// Immutable, cheap to copy and safe to share between threads. Every jump goes forward, so every run ends.
class Program {
 public:
  /// Reads what `save` wrote, checking its checksum and verifying its code. Fails with `bad-program`.
  static Result<Program> load(std::string_view bytes);
  /// Also refuses a program that was compiled for another schema.
  static Result<Program> load(std::string_view bytes, const Schema& schema);
  /// Holds the schema and the canonical rule beside the code. Rules with one hash give the same bytes.
  [[nodiscard]] Result<std::string> save() const;

  [[nodiscard]] const Predicate& predicate() const;
  /// The predicate's warnings, and one more if the rule plainly matches every record or none.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;
  /// One instruction a line.
  [[nodiscard]] std::string listing() const;

  struct Data;  // Defined inside the library, so no caller can make one.
  explicit Program(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

Program compile(const Predicate& predicate);

/// Owns the bindings and buffers for one thread. Once they have grown to fit, a match allocates nothing.
class Matcher {
 public:
  explicit Matcher(const Program& program);
  Matcher(Matcher&&) noexcept;
  Matcher& operator=(Matcher&&) noexcept;
  ~Matcher();

  /// Replaces all bindings. After a failure the old ones are gone too, and every match repeats the error.
  Result<void> bind(const Bindings& bindings);

  /// A record that is malformed, or holds a field that the rule names twice or with the wrong kind, is `bad-record`.
  Verdict matches(std::string_view json);
  Verdict matches(const Record& record);
  /// For `$changed`. Without a previous record, all its fields are missing.
  Verdict matches(std::string_view json, std::string_view previous_json);
  Verdict matches(const Record& record, const Record& previous);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stipule
