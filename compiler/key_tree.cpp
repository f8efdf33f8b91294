#include "compiler/key_tree.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "validator/schema_reader.hpp"

namespace stipule {
namespace {

std::optional<Spelling> fixed_spelling(const Field& field) {
  if (field.path.empty()) return std::nullopt;
  Spelling spelling = 0;
  std::size_t parts = 0;
  for (const std::string& key : field.path) {
    if (parts > 0) spelling |= Spelling{1} << parts;
    parts += static_cast<std::size_t>(std::ranges::count(key, '.')) + 1;
  }
  return spelling;
}

// Every prefix of a place, each with its closing dot; the root is the empty one.
std::vector<std::string> prefixes(const std::string& place) {
  std::vector<std::string> all{""};
  for (std::size_t dot = place.find('.'); dot != std::string::npos; dot = place.find('.', dot + 1))
    all.push_back(place.substr(0, dot + 1));
  all.push_back(place + ".");
  return all;
}

}  // namespace

std::vector<KeyNode> make_key_tree(const Schema& schema, std::span<const Slot> named) {
  std::map<std::string, std::size_t> index{{"", 0}};
  for (const Slot slot : named) {
    for (const std::string& prefix : prefixes(joined_path(schema[slot]))) index.try_emplace(prefix, index.size());
  }
  std::vector<KeyNode> nodes(index.size());
  for (const Slot slot : named) {
    const KeyTarget target{slot, &schema[slot], fixed_spelling(schema[slot])};
    const std::vector<std::string> way = prefixes(joined_path(schema[slot]));
    for (const std::string& prefix : way)
      (&prefix == &way.back() ? nodes[index[prefix]].here : nodes[index[prefix]].below).push_back(target);
  }
  const auto declare = [&](const std::string& place) {
    if (const auto node = index.find(place + "."); node != index.end()) nodes[node->second].is_declared = true;
  };
  for (const Field& field : schema.fields()) declare(joined_path(field));
  for (const Untestable& property : schema.untestable()) declare(property.name);

  std::uint32_t edges = 1;
  for (auto from = index.begin(); from != index.end(); ++from) {
    const std::string& prefix = from->first;
    KeyNode& node = nodes[from->second];
    node.number = from->second;
    node.parts = static_cast<std::size_t>(std::ranges::count(prefix, '.'));
    std::vector<std::string> keys;
    for (auto to = std::next(from); to != index.end() && to->first.starts_with(prefix); ++to) {
      keys.push_back(to->first.substr(prefix.size(), to->first.size() - prefix.size() - 1));
      node.edges.push_back(&nodes[to->second]);
    }
    node.first_edge = std::exchange(edges, edges + static_cast<std::uint32_t>(keys.size()));
    node.keys = KeySet(std::move(keys));
  }
  return nodes;
}

}  // namespace stipule
