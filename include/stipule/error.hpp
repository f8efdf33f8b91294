// Failures are values: every call that can fail returns a Result holding an Error, which is a list of Diagnostics.
#pragma once

#include <boost/outcome/basic_result.hpp>
#include <boost/outcome/policy/throw_bad_result_access.hpp>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stipule {

/// What went wrong. `name(code)` is stable, so programs may test it.
enum class Code {
  // The rule was refused.
  too_large,
  syntax,
  duplicate_key,
  unknown_operator,
  too_deep,
  too_many_operators,
  unknown_field,
  operator_not_allowed,
  bad_operand,
  bad_regex,
  unsupported_by_target,
  // The model gave no rule to trust.
  cannot_express,
  unsure,
  cut_off,
  no_rule,
  several_rules,
  model_refused,
  constant_rule,
  left_out,
  no_basis,
  example_failed,
  // A stored rule is not what its provenance says.
  bad_provenance,
  // Something other than the rule is wrong.
  bad_usage,
  bad_file,
  bad_schema,
  bad_binding,
  bad_record,
  bad_program,
  // No answer came from the model.
  model_unavailable,
  stopped,
  deadline_passed,
  // Warnings.
  no_effect,
  always_true,
  never_true,
  field_never_seen,
};

/// The code as users see it, such as "unknown-field".
std::string_view name(Code code);

/// Where a fault is. Lines and columns count from 1, in characters; 0 means unknown.
struct Place {
  std::string file;
  std::string pointer;  ///< RFC 6901; empty in a text rule
  std::size_t line = 0;
  std::size_t column = 0;
  std::string excerpt;    ///< the source line, shortened and safe to print
  std::string underline;  ///< spaces and carets to print below the excerpt
};

struct Diagnostic {
  Code code = Code::bad_usage;
  std::string message;  ///< one line, with the user's text in backticks
  std::string help;     ///< what to do about it, such as "did you mean `color`?"
  std::string field;
  std::string op;
  std::vector<std::string> allowed;
  Place place;
  std::size_t attempt = 0;  ///< which of a model's replies it is about, from 1
};

/// One or more diagnostics.
struct Error {
  std::vector<Diagnostic> diagnostics;

  Error() = default;
  Error(Code code, std::string message, std::string help = {});
  explicit Error(Diagnostic diagnostic);
  explicit Error(std::vector<Diagnostic> all) : diagnostics(std::move(all)) {}

  [[nodiscard]] Code code() const { return diagnostics.front().code; }
  [[nodiscard]] const std::string& message() const { return diagnostics.front().message; }
};

/// For a person: message, place, source line, underline, what is allowed, and help. Ends with a newline.
std::string to_string(const Diagnostic& diagnostic, bool colour = false);
std::string to_string(const Error& error, bool colour = false);
/// For a program: a JSON list of objects.
std::string to_json(std::span<const Diagnostic> diagnostics);

template <class T>
using Result =
    boost::outcome_v2::basic_result<T, Error, boost::outcome_v2::policy::throw_bad_result_access<Error, void>>;
using boost::outcome_v2::success;

/// Whether a record matched, or why that is not known. `if (verdict)` does not compile: on a plain `Result<bool>` it
/// would be true for a record that did not match.
struct Verdict : Result<bool> {
  Verdict(bool matched) : Result<bool>(matched) {}
  Verdict(Error error) : Result<bool>(std::move(error)) {}
  explicit operator bool() const = delete;
};

}  // namespace stipule

// BOOST_OUTCOME_TRY changed its syntax in Boost 1.76; these two read the same on every version.
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.

/// Returns the error of `expression`, or assigns its value: `STIPULE_TRY(auto schema, Schema::parse(text));`
#define STIPULE_TRY(target, ...) STIPULE_TRY_NAMED(STIPULE_JOIN(stipule_result_, __COUNTER__), target, __VA_ARGS__)
/// Returns the error of `expression`, if it has one.
#define STIPULE_CHECK(...) \
  if (auto stipule_result = (__VA_ARGS__); stipule_result.has_error()) return std::move(stipule_result).assume_error()

#define STIPULE_TRY_NAMED(result, target, ...)                     \
  auto result = (__VA_ARGS__);                                     \
  if (result.has_error()) return std::move(result).assume_error(); \
  target = std::move(result).assume_value()
#define STIPULE_JOIN(a, b) STIPULE_JOIN_EXPANDED(a, b)
#define STIPULE_JOIN_EXPANDED(a, b) a##b
// NOLINTEND(bugprone-macro-parentheses)
