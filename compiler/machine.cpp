#include "compiler/machine.hpp"

#include <algorithm>
#include <cstring>

#include "validator/time.hpp"

namespace stipule {
namespace {

// A relation's bits are the outcomes that pass, so no comparison needs a branch.
template <class T>
bool related(Relation relation, T a, T b) {
  return ((static_cast<unsigned>(relation) >> (unsigned{a >= b} + unsigned{a > b})) & 1U) != 0;
}

template <class T>
bool within(T value, T low, T high) {
  return (value >= low) & (value <= high);
}

bool same(const Cell& a, const Cell& b, bool textual) {
  return a.present == b.present && bytes_of(a, textual) == bytes_of(b, textual);
}

bool changed(const Field& field, const Cell& now, const Cell& before) {
  const bool textual = holding(field.kind) == Holding::text;
  if (!field.list) return !same(now, before, textual);
  return !std::ranges::equal(now.list(), before.list(),
                             [&](const Cell& a, const Cell& b) { return same(a, b, textual); });
}

// Unlike `std::string_view::find`, `memmem` takes linear time whatever the text.
bool contains(std::string_view text, std::string_view part) {
  if (part.empty() || text.empty()) return part.empty();
  return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

}  // namespace

Result<Machine> Machine::make(const Program& program, const Bindings& bindings) {
  STIPULE_TRY(Bound bound, Bound::make(program.predicate(), bindings));
  Machine machine(program, std::move(bound));
  machine.follows_clock_ = !bindings.now && machine.bound_.uses_now();
  for (const Instruction& instruction : program.data().code) {
    if (instruction.opcode == Opcode::judge)
      return Error{Code::unsupported_by_target, "`$ai` needs a model to judge it"};
    machine.steps_.push_back(machine.link(instruction));
  }
  return machine;
}

Machine::Step Machine::link(const Instruction& in) {
  Step step{in.opcode, in.relation, in.fold, in.field, in.other, 0, {in.if_false, in.if_true}, {}, {}};
  const std::span<const Value> values = bound_.values(in.operand);
  const auto key_of = [&](const Value& value) {
    const Cell cell = Cell::of(value);
    const std::string_view bytes = bytes_of(cell, std::holds_alternative<std::string>(value));
    return in.fold ? fold_case(bytes) : std::string{bytes};
  };
  if (in.opcode == Opcode::text_matches) {
    step.table = static_cast<std::uint32_t>(patterns_.size());
    patterns_.emplace_back(*in.pattern);
  } else if (info(in.opcode).argument == Argument::set) {
    std::vector<std::string> keys;
    for (const Value& value : values) keys.push_back(key_of(value));
    step.table = static_cast<std::uint32_t>(sets_.size());
    found_in_.resize(std::max(found_in_.size(), sets_.emplace_back(std::move(keys)).size()));
  } else if (!values.empty() && info(in.opcode).field == Holding::text) {
    const std::string key = key_of(values.front());
    step.first = Cell::of_text({texts_.emplace_back(key.begin(), key.end()).data(), key.size()});
  } else if (!values.empty()) {
    step.first = Cell::of(values.front());
    step.second = Cell::of(values.back());
  }
  return step;
}

Result<void> Machine::read_clock() {
  STIPULE_CHECK(bound_.set_now(clock_now()));
  const std::vector<Instruction>& code = program_.data().code;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].opcode == Opcode::int_compare) steps_[at].first = Cell::of(bound_.value(code[at].operand));
  }
  return success();
}

inline std::string_view Machine::text(const Step& step, const Cell& cell) {
  if (!step.fold) return cell.text();
  fold_case(cell.text(), folded_);
  return folded_;
}

bool Machine::holds(const Step& step, const Cell& list, bool textual, bool all) {
  const KeySet& set = sets_[step.table];
  std::size_t wanted = all ? set.size() : 1;
  ++round_;
  for (const Cell& element : list.list()) {
    if (wanted == 0) break;
    if (!element.present) continue;
    const std::uint32_t member = set.find(textual ? text(step, element) : bytes_of(element, false));
    if (member != KeySet::absent && std::exchange(found_in_[member], round_) != round_) --wanted;
  }
  return wanted == 0;
}

[[gnu::always_inline]] inline bool Machine::passes(const Step& step, const Cell* cells, const Cell* previous) {
  const Cell& cell = cells[step.field];
  const Cell& other = cells[step.other];
  const Cell& first = step.first;
  const Relation relation = step.relation;
  switch (step.opcode) {
    case Opcode::exists: return cell.present;
    case Opcode::int_compare: return cell.present & related(relation, cell.word, first.word);
    case Opcode::int_range: return cell.present & within(cell.word, first.word, step.second.word);
    case Opcode::int_fields: return cell.present && other.present && related(relation, cell.word, other.word);
    case Opcode::num_compare: return cell.present & related(relation, cell.number(), first.number());
    case Opcode::num_range: return cell.present & within(cell.number(), first.number(), step.second.number());
    case Opcode::num_fields: return cell.present && other.present && related(relation, cell.number(), other.number());
    case Opcode::num_int_fields:
      return cell.present && other.present && related(relation, cell.number(), static_cast<double>(other.word));
    case Opcode::size_compare: return related<std::int64_t>(relation, cell.size, first.word);
    case Opcode::size_range: return within<std::int64_t>(cell.size, first.word, step.second.word);
    case Opcode::word_in: return cell.present && sets_[step.table].find(bytes_of(cell, false)) != KeySet::absent;
    case Opcode::text_equal: return cell.present && equals(text(step, cell), first.text());
    case Opcode::text_compare: return cell.present && related(relation, cell.text().compare(first.text()), 0);
    case Opcode::text_fields:
      return cell.present && other.present && related(relation, cell.text().compare(other.text()), 0);
    case Opcode::text_in: return cell.present && sets_[step.table].find(text(step, cell)) != KeySet::absent;
    case Opcode::text_starts: return cell.present && equals(text(step, cell).substr(0, first.size), first.text());
    case Opcode::text_ends: return cell.present && text(step, cell).ends_with(first.text());
    case Opcode::text_contains: return cell.present && contains(text(step, cell), first.text());
    case Opcode::text_matches: return cell.present && patterns_[step.table].search(cell.text());
    case Opcode::words_any: return holds(step, cell, false, false);
    case Opcode::words_all: return holds(step, cell, false, true);
    case Opcode::texts_any: return holds(step, cell, true, false);
    case Opcode::texts_all: return holds(step, cell, true, true);
    case Opcode::changed: return changed(program_.predicate().schema()[step.field], cell, previous[step.field]);
    case Opcode::accept:
    case Opcode::reject:
    case Opcode::judge: break;
  }
  return false;
}

bool Machine::run(const Cell* cells, const Cell* previous) {
  const Step* step = steps_.data();
  while (step->opcode > Opcode::reject) step = &steps_[step->next[passes(*step, cells, previous) ? 1 : 0]];
  return step->opcode == Opcode::accept;
}

}  // namespace stipule
