// Times the C++ interface on one rule: `bench_library SCHEMA RECORDS RULE`. `./dev bench library` runs it.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "compiler/record_reader.hpp"
#include "stipule/program.hpp"
#include "stipule/sql.hpp"

namespace {

using namespace stipule;

// The median of several passes, each in a fresh order so that the branch predictor cannot learn it.
template <class Item, class Work>
double nanoseconds_each(std::vector<Item> items, const Work& work) {
  std::mt19937 random(1);
  std::vector<double> passes;
  for (int pass = 0; pass < 51; ++pass) {
    std::ranges::shuffle(items, random);
    const auto start = std::chrono::steady_clock::now();
    for (const Item& item : items) work(item);
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    passes.push_back(taken.count() / static_cast<double>(items.size()));
  }
  std::ranges::sort(passes);
  return passes[passes.size() / 2];
}

void measure(const char* schema_file, const char* records_file, const char* text) {
  std::string schema_json;
  std::getline(std::ifstream(schema_file), schema_json, '\0');
  const Schema schema = Schema::parse(schema_json).value();
  const Predicate rule = check(schema, text).value();

  std::vector<std::string> lines;
  std::vector<Record> records;
  RecordReader reader(schema, rule.fields());
  std::ifstream file(records_file);
  for (std::string line; lines.size() < 1000 && std::getline(file, line);) {
    const std::string padded = lines.emplace_back(line) + std::string(json_padding, ' ');
    if (!reader.read({padded.data(), line.size()})) throw std::runtime_error(reader.fault().message);
    records.emplace_back(schema);
    for (const Slot slot : rule.fields()) records.back().copy(slot, reader.cells()[slot]);
  }
  std::vector<const Record*> by_slot(records.size());
  std::ranges::transform(records, by_slot.begin(), [](const Record& record) { return &record; });

  Matcher matcher{compile(rule)};
  const std::vector<int> rounds(200);
  fmt::print(
      "{:.0f} {:.0f} {:.1f} {:.1f}\n",
      nanoseconds_each(by_slot, [&](const Record* record) { matcher.matches(*record).value(); }),
      nanoseconds_each(lines, [&](const std::string& line) { matcher.matches(line).value(); }),
      nanoseconds_each(rounds, [&](int) { return compile(check(schema, text).value()).predicate().hash(); }) / 1000,
      nanoseconds_each(rounds, [&](int) { return to_sql(rule, Dialect::postgres).value(); }) / 1000);
}

}  // namespace

int main(int count, char** words) try {
  if (count == 4) measure(words[1], words[2], words[3]);
  return count == 4 ? 0 : 2;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
