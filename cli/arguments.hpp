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
  /// The rule, or the sentence of `ask`.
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
  bool keep_intent = false;
};

/// Fails with `bad-usage`.
Result<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace stipule::cli
