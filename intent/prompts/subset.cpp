// Relevance is counted as a search engine counts it: a shared word is worth more the fewer fields have it.
#include "intent/prompts/subset.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "intent/reading/mentions.hpp"
#include "intent/reading/units.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace reading;

// `keep` may edit a field's declaration. Going through the short form carries over whatever a field can declare.
Schema rewrite(const Schema& schema, const std::function<bool(Slot, Json&)>& keep) {
  Json declared = parse_json(schema.to_json()).value();
  std::erase_if(declared.items, [](const Json& member) { return member.key == "untestable"; });
  std::vector<Json>& fields = std::ranges::find(declared.items, "fields", &Json::key)->items;
  std::vector<Json> kept;
  for (Slot slot = 0; slot < fields.size(); ++slot) {
    if (keep(slot, fields[slot])) kept.push_back(std::move(fields[slot]));
  }
  fields = std::move(kept);
  return Schema::parse(to_json(declared)).value();
}

// Which are among the `most` highest; the earlier wins a tie.
std::vector<bool> highest(const std::vector<double>& scores, std::size_t most) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return scores[i]; });
  std::vector<bool> chosen(scores.size());
  for (std::size_t i = 0; i < std::min(most, order.size()); ++i) chosen[order[i]] = true;
  return chosen;
}

class Relevance {
 public:
  Relevance(const Schema& schema, std::string_view text) : schema_{schema}, quantities_{find_quantities(text)} {
    const std::string plain = plain_words(text);
    for (const Stretch word : words_of(plain)) {
      if (is_function_word(word.of(plain))) continue;
      std::string stem = stems_of(word.of(plain)).front();
      if (stem.size() > 5 && (stem.starts_with("un") || stem.starts_with("in"))) said_.insert(stem.substr(2));
      said_.insert(std::move(stem));
    }
    speaks_of_time_ =
        !find_dates(text).empty() || speaks_of_calendar(plain) ||
        RE2::PartialMatch(plain, "today|tomorrow|yesterday") ||
        std::ranges::any_of(quantities_, [](const Quantity& q) { return time_step(q, false).has_value(); });
  }

  [[nodiscard]] std::vector<double> of_fields() const {
    std::vector<std::map<std::string, double>> shared;
    std::map<std::string, double> holders;
    for (const Field& field : schema_.fields()) {
      shared.push_back(shared_words(field));
      for (const auto& [word, strength] : shared.back()) holders[word] += 1;
    }
    std::vector<double> scores;
    scores.reserve(shared.size());
    for (const Field& field : schema_.fields()) {
      double score = 0;
      for (const auto& [word, strength] : shared[scores.size()])
        score += strength * std::log(1 + static_cast<double>(shared.size()) / holders[word]);
      scores.push_back(score + (suits_operands(field) ? 1 : 0));
    }
    return scores;
  }

  /// How much of a name the text says, from 0 to 1.
  [[nodiscard]] double share_said(std::string_view name) const {
    const std::vector<std::string> stems = stems_of(plain_words(name));
    double sum = 0;
    for (const std::string& stem : stems) {
      std::map<std::string, double> found;
      note(stem, 1, found);
      if (!found.empty()) sum += std::ranges::max_element(found, {}, [](const auto& f) { return f.second; })->second;
    }
    return stems.empty() ? 0 : sum / static_cast<double>(stems.size());
  }

 private:
  // "Delivery" is near `delivered`, and `temp` near "temperature".
  void note(const std::string& stem, double weight, std::map<std::string, double>& found) const {
    const std::string start = stem.substr(0, 3);
    for (auto word = said_.lower_bound(start); word != said_.end() && word->starts_with(start); ++word) {
      const auto common = static_cast<std::size_t>(std::ranges::mismatch(stem, *word).in1 - stem.begin());
      const bool is_near = common >= 5 || (common >= 3 && common == std::min(stem.size(), word->size()));
      if (stem == *word || is_near) found[*word] = std::max(found[*word], weight * (stem == *word ? 1 : 0.6));
    }
  }

  [[nodiscard]] std::map<std::string, double> shared_words(const Field& field) const {
    std::map<std::string, double> found;
    const auto note_all = [&](std::string_view words, double weight) {
      for (const std::string& stem : stems_of(plain_words(words))) note(stem, weight, found);
    };
    note_all(field.name, 0.6 + 0.6 * share_said(field.name));
    note_all(field.description, 0.7);
    note_all(field.unit, 0.5);
    for (const std::string& value : field.values) note_all(value, 1.2 * share_said(value));
    for (const std::string& example : field.examples) note_all(example, share_said(example));
    return found;
  }

  [[nodiscard]] bool suits_operands(const Field& field) const {
    if (field.kind == Kind::timestamp || field.kind == Kind::date) return speaks_of_time_;
    if (field.kind != Kind::integer && field.kind != Kind::number) return false;
    const std::string unit = unit_of(field);
    return std::ranges::any_of(quantities_, [&](const Quantity& quantity) {
      return is_unit(unit) && !quantity.unit.empty() && convert(quantity, unit);
    });
  }

  const Schema& schema_;
  std::vector<Quantity> quantities_;
  std::set<std::string> said_;
  bool speaks_of_time_ = false;
};

void keep_relevant_values(Json& declaration, const Relevance& relevance, std::size_t most) {
  std::vector<Json>& values = std::ranges::find(declaration.items, "enum", &Json::key)->items;
  std::vector<double> scores;
  scores.reserve(values.size());
  for (const Json& value : values) scores.push_back(relevance.share_said(value.text));
  const std::vector<bool> chosen = highest(scores, most);
  std::vector<Json> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (chosen[i]) kept.push_back(std::move(values[i]));
  }
  values = std::move(kept);
}

}  // namespace

Result<Schema> named_fields(const Schema& schema, std::span<const std::string> names) {
  std::vector<bool> named(schema.fields().size());
  for (const std::string& name : names) {
    bool any = false;
    for (Slot slot = 0; slot < named.size(); ++slot) {
      if (schema[slot].name == name || schema[slot].name.starts_with(name + ".")) named[slot] = any = true;
    }
    if (!any) {
      return Error{Code::bad_usage, fmt::format("the allowed field {} is not in the schema", ticked(name)),
                   did_you_mean(name, names_of(schema.fields()))};
    }
  }
  if (names.empty()) return Error{Code::bad_usage, "no field is allowed"};
  return rewrite(schema, [&](Slot slot, Json& /*declaration*/) { return named[slot]; });
}

Schema relevant_fields(const Schema& schema, std::string_view text, Room room) {
  const auto is_long = [&](const Field& field) { return field.values.size() > room.enum_values; };
  if (schema.fields().size() <= room.fields && std::ranges::none_of(schema.fields(), is_long)) return schema;
  const Relevance relevance{schema, text};
  const std::vector<bool> chosen = highest(relevance.of_fields(), room.fields);
  return rewrite(schema, [&](Slot slot, Json& declaration) {
    if (chosen[slot] && is_long(schema[slot])) keep_relevant_values(declaration, relevance, room.enum_values);
    return chosen[slot];
  });
}

}  // namespace stipule
