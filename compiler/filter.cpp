// Each thread reads a batch in its turn, matches it alone, and leaves the outcome to be passed on in input order.
#include <fmt/core.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "compiler/batch_walk.hpp"
#include "compiler/machine.hpp"
#include "compiler/record_reader.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

struct Outcome {
  Walk walk;
  std::string output;
  std::uint64_t matches = 0;
};

// For `$changed`: the last record of each key.
class History {
 public:
  History(const Program& program, std::optional<Slot> key) : schema_(program.predicate().schema()), key_(key) {
    for (const Instruction& instruction : program.data().code) {
      if (instruction.opcode == Opcode::changed) watched_.push_back(instruction.field);
    }
  }

  [[nodiscard]] bool is_needed() const { return !watched_.empty(); }

  bool run(Machine& machine, const Cell* cells) {
    name_.clear();
    if (key_ && cells[*key_].present)
      name_.append("=").append(bytes_of(cells[*key_], holding(schema_[*key_].kind) == Holding::text));
    Record& last = last_.try_emplace(name_, schema_).first->second;
    const bool matched = machine.run(cells, last.cells().data());
    for (const Slot slot : watched_) last.copy(slot, cells[slot]);
    return matched;
  }

 private:
  Schema schema_;
  std::optional<Slot> key_;
  std::vector<Slot> watched_;
  std::string name_;
  std::unordered_map<std::string, Record> last_;
};

// Aligned so that two threads never write to one cache line.
struct alignas(64) Worker {
  Machine machine;
  RecordReader reader;
  History history;
  bool keeps_output;
  Outcome outcome;

  bool take(std::string_view record, bool is_line) {
    if (!reader.read(record)) return false;
    const Cell* cells = reader.cells();
    if (!(history.is_needed() ? history.run(machine, cells) : machine.run(cells, nullptr))) return true;
    ++outcome.matches;
    if (!keeps_output) return true;
    if (is_line || record.find('\n') == std::string_view::npos) {
      outcome.output += record;
    } else {
      append_minified(record, outcome.output);
    }
    outcome.output += '\n';
    return true;
  }
  [[nodiscard]] Diagnostic fault() const { return reader.fault(); }
};

class Run {
 public:
  Run(std::span<const Input> inputs, const FilterOptions& options, std::size_t threads)
      : options_(options), most_waiting_(2 * threads), batcher_(inputs, options.record_bytes) {}

  void work(Worker& worker) {
    Batch batch;
    while (const auto number = read(batch)) {
      if (auto ticked = worker.machine.tick(); !ticked)
        batch = {.input = batch.input, .fault = ticked.error().diagnostics.front()};
      worker.reader.look_ahead(batch.text());
      worker.outcome.walk = walk(batch, worker, options_.on_bad_record != nullptr);
      hand_in(*number, worker.outcome);
    }
  }

  Result<FilterSummary> result = FilterSummary{};

 private:
  std::optional<std::uint64_t> read(Batch& batch) {
    const std::lock_guard lock(reading_);
    if (stop_.stop_requested() || !batcher_.next(batch, stop_.get_token())) return std::nullopt;
    return read_count_++;
  }

  // Whoever completes the next batch in order passes on all that are ready. Waiting bounds the memory.
  void hand_in(std::uint64_t number, Outcome& outcome) {
    std::unique_lock lock(writing_);
    caught_up_.wait(lock, [&] { return number < written_count_ + most_waiting_; });
    waiting_.emplace(number, std::exchange(outcome, {}));
    while (auto next = waiting_.extract(written_count_)) {
      if (result) {
        if (auto passed = pass_on(next.mapped()); !passed) result = std::move(passed.error());
      }
      if (!result) stop_.request_stop();
      ++written_count_;
      outcome.output = std::move(next.mapped().output);
      outcome.output.clear();
    }
    caught_up_.notify_all();
  }

  Result<void> pass_on(Outcome& outcome) {
    Walk& walk = outcome.walk;
    progress_.place(walk);
    if (!outcome.output.empty()) STIPULE_CHECK(options_.on_matches(outcome.output));
    for (const Walk::Fault& fault : walk.bad_records) {
      if (!options_.on_bad_record) return Error{fault.diagnostic};
      options_.on_bad_record(fault.diagnostic);
    }
    if (walk.fatal) return Error{*walk.fatal};
    FilterSummary& summary = result.value();
    summary.records += walk.records;
    summary.matches += outcome.matches;
    summary.skipped += walk.bad_records.size();
    return success();
  }

  const FilterOptions& options_;
  const std::size_t most_waiting_;
  std::stop_source stop_;

  std::mutex reading_;
  Batcher batcher_;
  std::uint64_t read_count_ = 0;

  std::mutex writing_;
  std::condition_variable caught_up_;
  std::map<std::uint64_t, Outcome> waiting_;
  std::uint64_t written_count_ = 0;
  Progress progress_;
};

Result<std::optional<Slot>> find_key(const Schema& schema, const std::string& name) {
  if (name.empty()) return std::optional<Slot>{};
  const auto slot = schema.slot(name);
  if (slot && !schema[*slot].list) return slot;
  return Error{Code::bad_usage, fmt::format("the key {} is {}", ticked(name), slot ? "a list" : "not a field"),
               slot ? "" : did_you_mean(name, names_of(schema.fields()))};
}

}  // namespace

Result<FilterSummary> filter(const Program& program, std::span<const Input> inputs, const FilterOptions& options) {
  const Schema& schema = program.predicate().schema();
  STIPULE_TRY(const auto key, find_key(schema, options.key));
  std::vector<Slot> named(program.predicate().fields().begin(), program.predicate().fields().end());
  if (key && std::ranges::count(named, *key) == 0) named.push_back(*key);

  const History history(program, key);
  const unsigned threads =
      history.is_needed() ? 1
                          : std::max(options.threads > 0 ? options.threads : std::thread::hardware_concurrency(), 1U);
  std::vector<Worker> workers;
  for (unsigned i = 0; i < threads; ++i) {
    STIPULE_TRY(Machine machine, Machine::make(program, options.bindings));
    workers.push_back({std::move(machine), RecordReader(schema, named), history, options.on_matches != nullptr});
  }
  Run run(inputs, options, threads);
  {
    std::vector<std::jthread> helpers;
    for (unsigned i = 1; i < threads; ++i) helpers.emplace_back([&, i] { run.work(workers[i]); });
    run.work(workers.front());
  }

  STIPULE_TRY(FilterSummary summary, std::move(run.result));
  for (const Slot slot : named) {
    const bool seen = std::ranges::any_of(workers, [&](const Worker& worker) { return worker.reader.has_seen(slot); });
    if (seen || summary.records == summary.skipped) continue;
    summary.warnings.push_back(
        {Code::field_never_seen, fmt::format("{} appears in no record", ticked(schema[slot].name)),
         "it counted as missing; check the name in the schema against the records", schema[slot].name});
  }
  return summary;
}

}  // namespace stipule
