// The command line, as plain values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stipule/error.hpp"

namespace stipule::cli {

struct Arguments {
  std::string command;
  /// Set for `--help` and `--version`, in place of a command.
  std::string help;
  bool json = false;

  std::string schema;
  /// The rule, or the sentence of `ask` and `verify`.
  std::optional<std::string> subject;
  std::vector<std::string> files;
  std::vector<std::string> scopes;
  bool untrusted = false;
  bool allow_ai = false;

  std::string now;
  std::string timezone;
  std::vector<std::string> params;

  std::string form = "text";
  std::string target;
  std::string placeholders;
  unsigned first_param = 1;
  std::string alias;
  std::string table;
  std::vector<std::string> select;
  std::string output;

  std::string bytecode;
  std::string key;
  unsigned threads = 0;
  bool count = false;
  bool skip_bad = false;

  std::string model = "local";
  std::string base_url;
  unsigned retries = 3;
  double timeout = 120;
  double deadline = 0;
  bool unstructured = false;
  std::string cache;
  bool transcript = false;

  std::string from;
  std::vector<std::string> allowed_fields;
  std::vector<std::string> must_match;
  std::vector<std::string> must_not_match;

  std::vector<std::string> redact;
  bool keep_intent = false;
  std::string intent_key;
  std::string signing_key;
  std::string public_key;
  /// The cases of `eval`, or the stored rule of `verify`.
  std::string document;
};

/// Fails with `bad-usage`.
Result<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace stipule::cli
