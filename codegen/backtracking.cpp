#include "codegen/backtracking.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "codegen/target_writer.hpp"
#include "validator/json.hpp"

namespace stipule::codegen {
namespace {

using Type = PatternNode::Type;
using Items = std::span<const PatternNode>;

bool holds(const std::vector<CharRange>& ranges, CharRange part) {
  return std::ranges::any_of(ranges,
                             [&](CharRange range) { return range.first <= part.first && part.last <= range.last; });
}

// Runs the pattern's automaton on every text at once, and keeps a state once for each way to reach it.
// Anchors are taken to hold, which can only add ways.
class Ambiguity {
 public:
  explicit Ambiguity(Items items) : start_(add(items, 0)) {}

  bool is_bounded() {
    std::vector<Ways> pending(1);
    if (!follow(start_, pending.front())) return false;
    std::set<Ways> seen;
    while (!pending.empty()) {
      const Ways ways = std::move(pending.back());
      pending.pop_back();
      for (const char32_t letter : letters(ways)) {
        Ways after;
        for (const std::size_t way : ways) {
          ++steps_;
          if (holds(*states_[way].ranges, {letter, letter}) && !follow(states_[way].next.front(), after)) return false;
        }
        std::ranges::sort(after);
        if (seen.insert(after).second) pending.push_back(std::move(after));
      }
    }
    return true;
  }

 private:
  static constexpr std::size_t most_ways = 500;
  static constexpr std::size_t most_steps = 2'000'000;
  using Ways = std::vector<std::size_t>;

  // Reads a character, or without `ranges` forks. The last of a loop's `next` leaves it.
  struct State {
    const std::vector<CharRange>* ranges = nullptr;
    Ways next;
    bool loops = false;
    bool in_round = false;  // of a loop, while its body is being followed
  };

  std::size_t add(State state) {
    states_.push_back(std::move(state));
    return states_.size() - 1;
  }

  std::size_t add(Items items, std::size_t next) {
    for (; !items.empty(); items = items.first(items.size() - 1)) next = add(items.back(), next);
    return next;
  }

  std::size_t add(const PatternNode& node, std::size_t next) {
    if (node.type == Type::chars) return add({&node.ranges, {next}});
    if (node.type == Type::repeat) return add_repeat(node, next);
    if (node.type != Type::choice) return add(node.children, next);
    State fork;
    for (const PatternNode& option : node.children) fork.next.push_back(add(option, next));
    return add(std::move(fork));
  }

  std::size_t add_repeat(const PatternNode& node, std::size_t next) {
    std::size_t entry = next;
    if (node.max == PatternNode::unbounded) {
      entry = add({.loops = true});
      const std::size_t body = add(node.children, entry);
      states_[entry].next = {body, next};
    }
    for (int count = node.min; count < node.max; ++count) entry = add({nullptr, {add(node.children, entry), next}});
    for (int count = 0; count < node.min; ++count) entry = add(node.children, entry);
    return entry;
  }

  // Adds each way from here to a character. An engine leaves a loop whose last round read nothing.
  bool follow(std::size_t index, Ways& ways) {
    State& state = states_[index];
    if (++steps_ > most_steps || ways.size() == most_ways) return false;
    if (state.ranges != nullptr) {
      ways.push_back(index);
      return true;
    }
    if (!state.loops) return std::ranges::all_of(state.next, [&](std::size_t next) { return follow(next, ways); });
    const bool read_nothing = std::exchange(state.in_round, true);
    if (!read_nothing && !follow(state.next.front(), ways)) return false;
    state.in_round = false;
    const bool bounded = follow(state.next.back(), ways);
    state.in_round = read_nothing;
    return bounded;
  }

  // Any other letter keeps alive only some of the ways that one of these does.
  [[nodiscard]] std::set<char32_t> letters(const Ways& ways) const {
    std::set<char32_t> firsts;
    for (const std::size_t way : ways) {
      for (const CharRange range : *states_[way].ranges) firsts.insert(range.first);
    }
    return firsts;
  }

  std::vector<CharRange> nothing_;
  std::vector<State> states_{{&nothing_}};  // the first is the pattern's end
  std::size_t steps_ = 0;
  std::size_t start_;
};

// Further rounds of a repeat at either end cannot decide whether the pattern is found.
std::vector<PatternNode> trimmed(const PatternNode& pattern) {
  std::vector<PatternNode> items = pattern.type == Type::sequence ? pattern.children : std::vector{pattern};
  const auto is_optional = [](const PatternNode& item) { return item.type == Type::repeat && item.min == 0; };
  while (!items.empty() && is_optional(items.back())) items.pop_back();
  items.erase(items.begin(), std::ranges::find_if_not(items, is_optional));
  if (items.empty()) return items;
  for (PatternNode* end : {&items.front(), &items.back()}) end->max = end->min;
  return items;
}

const std::vector<CharRange>* looped_class(const PatternNode& item) {
  const bool loops = item.type == Type::repeat && item.max == PatternNode::unbounded;
  return loops && item.children.front().type == Type::chars ? &item.children.front().ranges : nullptr;
}

// In `.*b.*`, the first `b` is as good as any, since the second loop can read all that the first could. This returns
// the position of the second loop where the items begin so, and else 0.
std::size_t find_twin_loop(Items items) {
  const std::vector<CharRange>* loop = looped_class(items.front());
  if (loop == nullptr) return 0;
  const auto is_inside = [&](const PatternNode& item) {
    return item.type == Type::chars &&
           std::ranges::all_of(item.ranges, [&](CharRange part) { return holds(*loop, part); });
  };
  std::size_t at = 1;
  while (at < items.size() && is_inside(items[at])) ++at;
  const std::vector<CharRange>* twin = at < items.size() ? looped_class(items[at]) : nullptr;
  return twin != nullptr && *twin == *loop ? at : 0;
}

Result<void> check_ways(Items items) {
  if (Ambiguity(items).is_bounded()) return success();
  return cannot("it backtracks, and on some text this pattern would take it too long",
                "make each repeat stop where the next part starts, as `[^,]*,` does and `.*,` does not");
}

Result<std::string> write_option(const PatternNode& option, const PatternSyntax& syntax) {
  const auto write = [&](Items part) { return write_pattern({.children = {part.begin(), part.end()}}, syntax); };
  const std::vector<PatternNode> items = trimmed(option);
  std::string out;
  Items rest = items;
  for (std::size_t at = 0; at < rest.size();) {
    const std::size_t twin = find_twin_loop(rest.subspan(at));
    if (twin == 0) {
      ++at;
      continue;
    }
    // The engine never goes back into an atomic group, so what follows it is checked on its own.
    STIPULE_CHECK(check_ways(rest.first(at + twin)));
    out +=
        write(rest.first(at)) + "(?>" + write(rest.subspan(at, 1)) + "?" + write(rest.subspan(at + 1, twin - 1)) + ")";
    rest = rest.subspan(at + twin);
    at = 0;
  }
  STIPULE_CHECK(check_ways(rest));
  return out + write(rest);
}

}  // namespace

Result<std::string> write_for_backtracking(const PatternNode& pattern, const PatternSyntax& syntax) {
  std::vector<std::string> options;
  for (const PatternNode& option : pattern.type == Type::choice ? Items{pattern.children} : Items{&pattern, 1}) {
    STIPULE_TRY(options.emplace_back(), write_option(option, syntax));
  }
  return join(options, "|");
}

}  // namespace stipule::codegen
