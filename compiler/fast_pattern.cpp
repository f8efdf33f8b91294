// Glushkov's construction. Each character class or anchor in the pattern is a position, one bit of a word, and a state
// is the set of positions that may come next.
#include "compiler/fast_pattern.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace stipule {
namespace {

using Type = PatternNode::Type;
using Positions = std::uint64_t;

// "Comes next" when the whole pattern has matched.
constexpr Positions done = Positions{1} << 63U;
constexpr std::size_t most_states = 64;

class Automaton {
 public:
  explicit Automaton(const PatternNode& tree) { first = add(tree, done); }

  [[nodiscard]] Positions after(Positions taken) const {
    Positions next = 0;
    for (; taken != 0; taken &= taken - 1) next |= follow_[static_cast<std::size_t>(std::countr_zero(taken))];
    return next;
  }

  // Anchors take no character, so any number in a row can hold at one place.
  [[nodiscard]] Positions past(Positions state, Positions anchors) const {
    for (Positions before = 0; state != before;) state |= after((before = state) & anchors);
    return state;
  }

  bool fits = true;
  std::array<Positions, 128> by_character{};
  Positions starts = 0;
  Positions ends = 0;
  Positions first = 0;

 private:
  // Returns the positions that can come first in `node` followed by `next`.
  Positions add(const PatternNode& node, Positions next) {
    if (node.type == Type::repeat) return add_repeat(node, next);
    if (node.type == Type::sequence) {
      for (std::size_t i = node.children.size(); i-- > 0;) next = add(node.children[i], next);
      return next;
    }
    Positions any = 0;
    for (const PatternNode& child : node.children) any |= add(child, next);
    if (node.type == Type::choice) return any;

    fits = fits && count_ < follow_.size() && node.type != Type::word_boundary;
    if (!fits) return 0;
    const Positions position = Positions{1} << count_;
    follow_[count_++] = next;
    if (node.type == Type::text_start) starts |= position;
    if (node.type == Type::text_end) ends |= position;
    for (const CharRange range : node.ranges) {
      for (char32_t c = range.first; c <= range.last && c < by_character.size(); ++c) by_character[c] |= position;
    }
    return position;
  }

  Positions add_repeat(const PatternNode& node, Positions next) {
    const PatternNode& body = node.children.front();
    const Positions exit = next;
    if (node.max == PatternNode::unbounded) {
      // The body is followed by itself, whose first positions are not known yet. `done` stands in for them.
      const std::size_t from = count_;
      next = (add(body, done) & ~done) | exit;
      for (std::size_t i = from; i < count_; ++i) {
        if ((follow_[i] & done) != 0) follow_[i] = (follow_[i] & ~done) | next;
      }
    }
    for (int i = node.min; i < node.max && fits; ++i) next = add(body, next) | exit;
    for (int i = 0; i < node.min && fits; ++i) next = add(body, next);
    return next;
  }

  std::array<Positions, 63> follow_{};
  std::size_t count_ = 0;
};

}  // namespace

FastPattern::FastPattern(const PatternNode& tree) : regex_(tree) {
  const Automaton automaton(tree);
  if (!automaton.fits) return;
  std::vector<Positions> states(first_open);
  const auto row_of = [&](Positions state) {
    state &= ~automaton.starts;
    if ((state & done) != 0 || state == 0) return (state == 0 ? failed : found) * width;
    const auto known = std::ranges::find(states, state) - states.begin();
    if (known == std::ssize(states)) states.push_back(state);
    return static_cast<std::uint32_t>(known) * width;
  };
  start_ = row_of(automaton.past(automaton.first, automaton.starts));

  std::vector<std::uint16_t> table;
  matches_at_end_ = {false, true, false};
  for (std::size_t row = first_open; row < states.size(); ++row) {
    if (states.size() > most_states) return;
    table.resize((row + 1) * width, not_ascii * width);
    matches_at_end_.push_back((automaton.past(states[row], automaton.ends) & done) != 0);
    // A match may also begin at the next character.
    for (std::size_t c = 0; c < automaton.by_character.size(); ++c) {
      const Positions next = automaton.after(states[row] & automaton.by_character[c]) | automaton.first;
      table[row * width + c] = static_cast<std::uint16_t>(row_of(next));
    }
  }
  table_ = std::move(table);
}

}  // namespace stipule
