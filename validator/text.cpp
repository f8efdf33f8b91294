#include "validator/text.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace stipule {
namespace {

using Utf8 = rapidjson::UTF8<>;

struct StringSink {
  using Ch = char;
  std::string& out;
  void Put(char c) { out.push_back(c); }
};

bool is_invisible(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders || c == 0x200B || c == 0x200E || c == 0x200F || c == 0xFEFF;
}

// `cart_total`, `Cart Total` and `cartTotal` are one name to a person.
std::string simplified(std::string_view name) {
  std::string out;
  for (const char c : name) {
    if (std::string_view{"_- .$"}.find(c) != std::string_view::npos) continue;
    out.push_back(c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c);
  }
  return out;
}

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

bool looks_like_utf16(std::string_view text) { return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"); }

std::size_t find_invalid_utf8(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  for (std::size_t at = 0; at < text.size(); at = stream.Tell()) {
    if (unsigned character = 0; !Utf8::Decode(stream, &character)) return at;
  }
  return std::string_view::npos;
}

char32_t take_character(std::string_view& text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  unsigned character = 0;
  Utf8::Decode(stream, &character);
  text.remove_prefix(stream.Tell());
  return character;
}

void append_character(std::string& out, char32_t character) {
  StringSink sink{out};
  Utf8::Encode(sink, character);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string enclosed(std::string_view text, char quote) {
  std::string out(1, quote);
  for (const char c : text) out.append(c == quote ? 2 : 1, c);
  return out + quote;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    if (find_invalid_utf8(text.substr(0, 4)) == 0) {
      out += fmt::format("\\x{:02X}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else if (const char32_t c = take_character(text); is_invisible(c)) {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      append_character(out, c);
    }
  }
  return out;
}

std::string ticked(std::string_view text) {
  std::size_t shown = std::min<std::size_t>(text.size(), 80);
  while (shown > 0 && shown < text.size() && is_continuation(text[shown])) --shown;
  return fmt::format("`{}{}`", printable(text.substr(0, shown)), shown < text.size() ? "…" : "");
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> candidates) {
  constexpr std::size_t longest_compared = 100;
  if (typed.size() > longest_compared) return {};
  const std::string wanted = simplified(typed);
  const std::size_t tolerated = (wanted.size() + 1) / 3;
  const std::string* best = nullptr;
  std::size_t best_score = 2 * tolerated + 2;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_compared) continue;
    const std::string known = simplified(candidate);
    // `total` suggests `cartTotal`, but only where no name is a typo away.
    const bool is_part = std::min(wanted.size(), known.size()) >= 3 &&
                         (known.find(wanted) != std::string::npos || wanted.find(known) != std::string::npos);
    const std::size_t score = std::min(2 * edit_distance(wanted, known), is_part ? 2 * tolerated + 1 : best_score);
    if (score < best_score) {
      best = &candidate;
      best_score = score;
    }
  }
  return best != nullptr ? fmt::format("did you mean {}?", ticked(*best)) : std::string{};
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += {"0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
  return hex;
}

}  // namespace stipule
