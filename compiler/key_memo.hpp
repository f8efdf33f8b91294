// Records repeat their keys, mostly in one order. So where a short key leads is remembered by its raw bytes, with the
// key that came after it: the usual key then costs a comparison of two words, and any other a multiplication more.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/key_tree.hpp"
#include "compiler/words.hpp"

namespace stipule {

class KeyMemo {
 public:
  struct alignas(64) Entry {
    std::uint64_t head = 1;  ///< so that an unused entry matches nothing
    std::uint64_t tail = 0;
    std::uint64_t head_mask = 0;
    std::uint64_t tail_mask = 0;
    const KeyNode* parent = nullptr;
    std::uint32_t edge = 0;
    Entry* next = this;

    /// Whether the text, which is followed by padding, begins with this key and its colon.
    [[nodiscard]] bool is_at(const char* text, const KeyNode& in) const {
      return (word_at(text) & head_mask) == head && (word_at(text + 8) & tail_mask) == tail && parent == &in;
    }
  };

  /// What comes before an object's first key.
  Entry* start(const KeyNode& parent) { return &entries_[slots + parent.number % starts]; }

  /// `raw` runs from the opening quote through the colon. `lookup` finds the edge of a key that is not remembered.
  template <class Lookup>
  Entry* find(const KeyNode& parent, std::string_view raw, const Lookup& lookup) {
    if (raw.size() > 16) {
      entries_.back().edge = lookup();
      return &entries_.back();
    }
    const char* mask =
        &"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"[16 -
                                                                                                          raw.size()];
    const std::uint64_t head = word_at(raw.data()) & word_at(mask);
    const std::uint64_t tail = word_at(raw.data() + 8) & word_at(mask + 8);
    Entry& entry = entries_[((head + 3 * tail + parent.number) * 0x9E3779B97F4A7C15) >> (64 - bits)];
    if (entry.head != head || entry.tail != tail || entry.parent != &parent) [[unlikely]] {
      entry = {head, tail, word_at(mask), word_at(mask + 8), &parent, lookup(), entry.next};
    }
    return &entry;
  }

 private:
  static constexpr unsigned bits = 10;
  static constexpr std::size_t slots = std::size_t{1} << bits;
  static constexpr std::size_t starts = 32;
  /// The hashed ones, the starts, and one that stands for any long key.
  std::vector<Entry> entries_{slots + starts + 1};
};

}  // namespace stipule
