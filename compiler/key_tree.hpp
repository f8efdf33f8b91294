// Where the named fields can be in a record. A dotted name has many spellings (`a.b.c` may be one key, two or three),
// so each prefix of a name is a node, with an edge to every longer prefix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/key_set.hpp"
#include "stipule/schema.hpp"

namespace stipule {

/// Bit n is set when an object begins after the name's first n parts.
using Spelling = std::uint64_t;

struct KeyTarget {
  Slot slot;
  const Field* field;
  std::optional<Spelling> only;  ///< for a field with a `path`
};

struct KeyNode {
  std::size_t number = 0;
  std::size_t parts = 0;
  bool is_declared = false;  ///< some field of the schema is here, named by the rule or not
  std::vector<KeyTarget> here;
  std::vector<KeyTarget> below;

  KeySet keys;
  std::vector<const KeyNode*> edges;
  /// The tree's edges are numbered from 1, so that 0 can stand for a key that leads nowhere.
  std::uint32_t first_edge = 1;

  [[nodiscard]] std::uint32_t edge_of(std::string_view key) const {
    const std::uint32_t edge = keys.find(key);
    return edge == KeySet::absent ? 0 : first_edge + edge;
  }

  [[nodiscard]] const KeyTarget* field_here(Spelling spelling) const {
    for (const KeyTarget& target : here) {
      if (!target.only || *target.only == spelling) return &target;
    }
    return nullptr;
  }

  /// A field that an object here could hold; `spelling` includes that object.
  [[nodiscard]] const KeyTarget* field_below(Spelling spelling) const {
    for (const KeyTarget& target : below) {
      if (!target.only || (*target.only & ((Spelling{2} << parts) - 1)) == spelling) return &target;
    }
    return nullptr;
  }
};

/// The root is first. The nodes point into the schema and at each other, so the list may be moved but not copied.
std::vector<KeyNode> make_key_tree(const Schema& schema, std::span<const Slot> named);

}  // namespace stipule
