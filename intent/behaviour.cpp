#include "intent/behaviour.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>

#include "stipule/program.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr int steps = 20'000;
constexpr int samples_a_pattern = 24;

std::string other_case(std::string text) {
  for (char& c : text) c = static_cast<char>((c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? c ^ 0x20 : c);
  return text;
}

// Values that tell apart rules which test a field, and their neighbours.
class Edges {
 public:
  explicit Edges(const Schema& schema) : schema_{schema} {}

  void gather(const Condition& condition, const Bound& bound) {
    std::visit([&](const auto& node) { this->take(node, bound); }, condition.node);
  }

  /// Fields that are compared with each other draw on each other's values.
  [[nodiscard]] std::vector<Value> of(Slot slot) const {
    const Field& field = schema_[slot];
    if (field.kind == Kind::boolean) return {true, false};
    if (field.kind == Kind::enumeration) return {field.values.begin(), field.values.end()};
    std::vector<Value> near;
    std::vector<Value> operands{field.kind == Kind::string ? Value{"x"} : Value{std::int64_t{0}}};
    for (const auto& [owner, value] : operands_) {
      if (owner == slot || std::ranges::count(compared_, std::minmax({owner, slot})) > 0) operands.push_back(value);
    }
    for (const Value& operand : operands) add_near(field, operand, near);
    // Two substring tests hold together only on text that has both.
    for (std::size_t i = 1; field.kind == Kind::string && !field.list && i < std::min<std::size_t>(operands.size(), 12);
         ++i) {
      for (std::size_t j = 1; j < std::min<std::size_t>(operands.size(), 12); ++j)
        near.emplace_back(std::get<std::string>(operands[i]) + " " + std::get<std::string>(operands[j]));
    }
    return near;
  }

  std::vector<std::int64_t> sizes{0, 1, 2, 3};

 private:
  static void add_near(const Field& field, const Value& operand, std::vector<Value>& near) {
    if (const auto* text = std::get_if<std::string>(&operand)) {
      near.insert(near.end(), {*text, *text, *text + "~", "~" + *text, "~" + *text + "~", other_case(*text)});
      return;
    }
    const auto* whole = std::get_if<std::int64_t>(&operand);
    const double number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(operand);
    for (const int step : {-1, 0, 1}) {
      if (field.kind == Kind::number) {
        near.emplace_back(step == 0 ? number : std::nextafter(number, step * HUGE_VAL));
      } else {
        const std::int64_t centre =
            whole != nullptr ? *whole : static_cast<std::int64_t>(std::clamp(number, -9e18, 9e18));
        near.emplace_back(std::clamp(centre, INT64_MIN + 1, INT64_MAX - 1) + step);
      }
    }
  }

  void sample(const PatternNode& node, std::string& out) {
    using enum PatternNode::Type;
    if (node.type == chars && !node.ranges.empty()) {
      const CharRange range = node.ranges[random_() % node.ranges.size()];
      append_character(out, range.first + (range.last > 0xD7FF ? 0 : random_() % (range.last - range.first + 1)));
    } else if (node.type == choice) {
      sample(node.children[random_() % node.children.size()], out);
    } else if (node.type == repeat) {
      // Both ends of the count, and one too many, which a rule with another count may match.
      const int most = node.max == PatternNode::unbounded ? node.min + 12 : node.max;
      for (int count = std::array{node.min, node.min, most, most, most + 1}[random_() % 5];
           count > 0 && out.size() < 4096; --count)
        sample(node.children.front(), out);
    } else {
      for (const PatternNode& child : node.children) sample(child, out);
    }
  }

  template <class Node>
  void take(const Node& node, const Bound& bound) {
    const auto note = [&](Slot slot, const Operand& operand) {
      for (const Value& value : bound.values(operand)) operands_.emplace_back(slot, value);
    };
    if constexpr (requires { node.members; }) {
      for (const Condition& member : node.members) gather(member, bound);
    } else if constexpr (requires { node.test; }) {
      gather(*node.test, bound);
    } else if constexpr (requires { node.value; }) {
      note(node.field, node.value);
    } else if constexpr (requires { node.values; }) {
      note(node.field, node.values);
    } else if constexpr (requires { node.text; }) {
      note(node.field, node.text);
    } else if constexpr (requires { node.count; }) {
      const std::int64_t count = std::clamp<std::int64_t>(std::get<std::int64_t>(bound.value(node.count)), 1, 1000);
      sizes.insert(sizes.end(), {count - 1, count, count + 1});
    } else if constexpr (requires { node.other; }) {
      compared_.push_back(std::minmax({node.field, node.other}));
    } else if constexpr (requires { node.pattern; }) {
      for (int i = 0; i < samples_a_pattern; ++i) {
        std::string text;
        sample(*node.pattern, text);
        operands_.emplace_back(node.field, std::move(text));
      }
    }
  }

  const Schema& schema_;
  std::vector<std::pair<Slot, Value>> operands_;
  std::vector<std::pair<Slot, Slot>> compared_;
  std::mt19937 random_;  // the default seed, so that a score can be repeated
};

// Any value will do, so long as it is no other parameter's. An enum's must be listed.
Bindings bind_parameters(const Schema& schema) {
  Bindings bindings;
  for (const Param& param : schema.params()) {
    const std::size_t number = bindings.params.size();
    std::string value = param.kind == Kind::boolean       ? "true"
                        : param.kind == Kind::enumeration ? json_string(param.values.at(number % param.values.size()))
                        : param.kind == Kind::string      ? json_string("the value of " + param.name)
                        : param.kind == Kind::timestamp || param.kind == Kind::date
                            ? json_string(to_string(Day{std::chrono::days{19'001 + number}}))
                            : std::to_string(977 + number);
    bindings.params[param.name] = param.list ? "[" + value + "]" : value;
  }
  return bindings;
}

// Changes one field at a time. It stays near a record that matches, where a long conjunction's edges are.
Result<bool> agree(const std::array<Predicate, 2>& rules, const Bindings& bindings) {
  const Schema& schema = rules[0].schema();
  Edges edges{schema};
  std::vector<Matcher> matchers;
  std::map<Slot, std::vector<Value>> values;
  for (const Predicate& rule : rules) {
    STIPULE_TRY(const Bound bound, Bound::make(rule, bindings));
    edges.gather(rule.condition(), bound);
    STIPULE_CHECK(matchers.emplace_back(compile(rule)).bind(bindings));
    for (const Slot slot : rule.fields()) values[slot];
  }
  for (auto& [slot, near] : values) near = edges.of(slot);

  std::mt19937 random;
  const auto pick = [&](const auto& all) { return all[random() % all.size()]; };
  const auto vary = [&](Record& record, Slot slot) -> Result<void> {
    const std::vector<Value>& near = values[slot];
    if (!schema[slot].list)
      return record.set(slot, schema[slot].kind != Kind::boolean && random() % 8 == 0 ? Value{} : pick(near));
    std::vector<Value> elements(static_cast<std::size_t>(pick(edges.sizes)));
    for (Value& element : elements) element = pick(near);
    return record.set_list(slot, elements);
  };
  Record record{schema};
  Record previous{schema};
  std::vector<Slot> slots;
  for (const auto& [slot, near] : values) {
    STIPULE_CHECK(vary(record, slots.emplace_back(slot)));
  }
  Record last_match = record;
  for (int step = 0; step < steps; ++step) {
    if (!slots.empty()) {
      const Slot slot = pick(slots);
      STIPULE_CHECK(vary(record, slot));
      if (random() % 2 == 0) previous.copy(slot, record.cells()[slot]);
    }
    STIPULE_TRY(const bool first, matchers[0].matches(record, previous));
    STIPULE_TRY(const bool second, matchers[1].matches(record, previous));
    if (first != second) return false;
    if (first) last_match = record;
    if (!first && step > steps / 2 && random() % 3 == 0) record = last_match;
  }
  return true;
}

}  // namespace

Result<bool> behave_alike(const Predicate& first, const Predicate& second) {
  if (first.canonical() == second.canonical()) return true;
  Bindings bindings = bind_parameters(first.schema());
  for (const char* now : {"2027-03-17T12:30:00Z", "2028-08-06T02:10:00Z"}) {
    STIPULE_TRY(bindings.now, parse_instant(now));
    STIPULE_TRY(const bool same, agree({first, second}, bindings));
    if (!same) return false;
  }
  return true;
}

}  // namespace stipule
