// Random rules over the whole language, and awkward records. Rules and records draw on the same small pools of values,
// so that tests often land exactly on a boundary.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "stipule/record.hpp"
#include "validator/json.hpp"

namespace stipule::testing {

struct Sample {
  /// Filled by slot.
  Record record;
  /// The same record with shuffled, escaped and nested keys, and members that no rule names.
  std::string json;
  /// Each field as JSON, by slot.
  std::vector<std::string> members;
};

/// How many rules a property test draws: `usual`, times STIPULE_ROUNDS if that is set.
int rounds(int usual);

class Generator {
 public:
  /// STIPULE_SEED, if set, is added to the seed.
  explicit Generator(std::uint64_t seed);

  static const Schema& schema();
  /// A valid rule in JSON. Databases refuse `$changed`, so it is left out unless asked for.
  std::string rule(bool with_changed = false, int depth = 3);
  std::string pattern(int depth = 2);
  std::string text();
  Sample sample();
  Bindings bindings();
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }

 private:
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  template <class Pool>
  std::string pick(const Pool& pool) {
    return std::string{pool[below(std::size(pool))]};
  }
  std::string literal(const Field& field);
  std::string operand(const Field& field, bool nullable);
  std::string operands(const Field& field, bool nullable);
  std::string test(const Field& field, bool with_changed);
  std::string stored(const Field& field, Value& value);

  std::mt19937_64 random_;
};

}  // namespace stipule::testing
