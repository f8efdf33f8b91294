#include "intent/reading/words.hpp"

#include <algorithm>

namespace stipule::reading {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\x7f'; }

// U+2000 to U+203F (curly quotes, dashes), and the currency signs that stand before numbers.
std::size_t symbol_length(std::string_view text) {
  if (text.starts_with("\xe2\x80") || text.starts_with("€")) return std::min<std::size_t>(3, text.size());
  if (text.starts_with("£") || text.starts_with("«") || text.starts_with("»")) return 2;
  return is_word_byte(text.front()) ? 0 : 1;
}

std::string stem(std::string_view word) {
  for (const std::string_view ending : {"ies", "ing", "es", "ed", "s", "e", "y"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + 3)
      return std::string{word.substr(0, word.size() - ending.size())};
  }
  return std::string{word};
}

bool is_among(std::string_view word, std::string_view list) {
  return list.find(" " + std::string{word} + " ") != std::string_view::npos;
}

}  // namespace

bool is_word_byte(char c) { return is_digit(c) || is_lower(c) || is_upper(c) || static_cast<unsigned char>(c) >= 0x80; }

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) {
    c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (!is_blank(c)) {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

std::string letters_and_digits(std::string_view text) {
  std::string kept = lower_case(text);
  std::erase_if(kept, [](char c) { return !is_word_byte(c); });
  return kept;
}

std::string plain_words(std::string_view name) {
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && is_upper(name[i])) {
      const bool ends_acronym = i + 2 < name.size() && is_lower(name[i + 1]) && is_lower(name[i + 2]);
      if (!is_upper(name[i - 1]) || ends_acronym) words += ' ';
    }
    words += is_word_byte(name[i]) ? name[i] : ' ';
  }
  return lower_case(one_line(words));
}

std::vector<Stretch> atoms(std::string_view text) {
  std::vector<Stretch> found;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + symbol_length(text.substr(begin));
    if (end == begin) {
      while (end < text.size() && symbol_length(text.substr(end)) == 0) {
        ++end;
      }
    }
    if (text[begin] != ' ') found.push_back({begin, end});
  }
  return found;
}

std::vector<Stretch> words_of(std::string_view text) {
  std::vector<Stretch> words = atoms(text);
  std::erase_if(words, [&](Stretch atom) { return !is_word_byte(text[atom.begin]); });
  return words;
}

std::vector<std::string> stems_of(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<std::string> stems;
  for (const Stretch word : words_of(lower)) stems.push_back(stem(word.of(lower)));
  return stems;
}

bool is_function_word(std::string_view word) {
  return is_among(
      word,
      " a an the and or but if when whenever where while that which who whose what with without of in on at"
      " to from for by as is are was were be been being has have had having do does did it its they them"
      " their there this these those all any every each only both either neither nor not no s t than more"
      " less fewer over under above below least most between up within before after since ago last past"
      " next exactly equal equals greater higher lower except unless excluding exclude also show find list give"
      " get select match keep please want ");
}

bool is_word_for_records(std::string_view word) {
  return is_among(
      stem(word),
      " record row entr one order cart user customer account messag event request ticket item product purchas"
      " transaction payment invoic issu thing anyth everyth anyon everyon peopl host log job sal data ");
}

std::vector<Stretch> find_phrase(std::string_view text, std::string_view phrase) {
  std::vector<Stretch> found;
  const std::vector<Stretch> parts = atoms(text);
  for (const Stretch first : parts) {
    const std::size_t end = first.begin + phrase.size();
    if (text.substr(first.begin).starts_with(phrase) && std::ranges::binary_search(parts, end, {}, &Stretch::end)) {
      found.push_back({first.begin, end});
    }
  }
  return found;
}

}  // namespace stipule::reading
