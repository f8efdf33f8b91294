#include "codegen/backtracking.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "codegen/target_writer.hpp"
#include "validator/json.hpp"
#include "validator/pattern.hpp"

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

// `(\w|-)` as one class, whose loop takes none of the engine's stack.
PatternNode with_classes(PatternNode node) {
  for (PatternNode& child : node.children) child = with_classes(std::move(child));
  if (node.type == Type::sequence && node.children.size() == 1) return std::move(node.children.front());
  const auto is_class = [](const PatternNode& option) { return option.type == Type::chars; };
  if (node.type != Type::choice || !std::ranges::all_of(node.children, is_class)) return node;
  std::vector<CharRange> all;
  for (const PatternNode& option : node.children) all.insert(all.end(), option.ranges.begin(), option.ranges.end());
  return {Type::chars, normalised(std::move(all))};
}

bool is_inside(const std::vector<CharRange>& loop, const PatternNode& item) {
  return item.type == Type::chars &&
         std::ranges::all_of(item.ranges, [&](CharRange part) { return holds(loop, part); });
}

// `.*\d+` is `.*\d`, since the wider loop can read the other digits.
std::vector<PatternNode> without_inner_loops(const std::vector<PatternNode>& items) {
  std::vector<PatternNode> kept;
  const auto is_absorbed = [](const PatternNode& item, const PatternNode& beside) {
    const std::vector<CharRange>* loop = looped_class(beside);
    return loop != nullptr && looped_class(item) != nullptr && is_inside(*loop, item.children.front());
  };
  for (std::size_t at = 0; at < items.size(); ++at) {
    const PatternNode& item = items[at];
    if ((!kept.empty() && is_absorbed(item, kept.back())) ||
        (at + 1 < items.size() && is_absorbed(item, items[at + 1]))) {
      kept.insert(kept.end(), static_cast<std::size_t>(item.min), item.children.front());
    } else {
      kept.push_back(item);
    }
  }
  return kept;
}

// Whether, of these words, the one that starts first also ends first. It does unless one can stand inside another.
bool are_apart(const std::vector<CharRange>& loop, const PatternNode& choice) {
  const auto letters = [](const PatternNode& word) {
    return word.type == Type::sequence ? Items{word.children} : Items{&word, 1};
  };
  const auto meet = [](const PatternNode& a, const PatternNode& b) {
    return std::ranges::any_of(a.ranges, [&](CharRange x) {
      return std::ranges::any_of(b.ranges, [&](CharRange y) { return x.first <= y.last && y.first <= x.last; });
    });
  };
  for (const PatternNode& word : choice.children) {
    const Items outer = letters(word);
    if (outer.empty() || !std::ranges::all_of(outer, [&](const PatternNode& item) { return is_inside(loop, item); }))
      return false;
    for (const PatternNode& other : choice.children) {
      const Items inner = letters(other);
      if (inner.size() < outer.size() &&
          std::search(outer.begin(), outer.end(), inner.begin(), inner.end(), meet) != outer.end())
        return false;
    }
  }
  return true;
}

// In `.*b.*`, the first `b` is as good as any, since the second loop can read all that the first could. This returns
// the position of the second loop where the items begin so, and else 0.
std::size_t find_twin_loop(Items items) {
  const std::vector<CharRange>* loop = looped_class(items.front());
  if (loop == nullptr) return 0;
  std::size_t at = 1;
  const auto skip = [&](bool letters) {
    while (at < items.size() && (items[at].type == Type::word_boundary || (letters && is_inside(*loop, items[at]))))
      ++at;
  };
  skip(false);
  const bool is_choice = at < items.size() && items[at].type == Type::choice && are_apart(*loop, items[at]);
  at += is_choice ? 1 : 0;
  skip(!is_choice);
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
  const std::vector<PatternNode> items = without_inner_loops(trimmed(with_classes(option)));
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
