#include "compiler/tokens.hpp"

#include <simdjson.h>

#include <algorithm>

namespace stipule {

static_assert(json_padding >= simdjson::SIMDJSON_PADDING);

struct Tokenizer::Parsers {
  simdjson::dom::parser splitter;
  simdjson::ondemand::parser unescaper;
};

Tokenizer::Tokenizer() : parsers_(std::make_unique<Parsers>()) {
  if (parsers_->unescaper.allocate(json_padding) != simdjson::SUCCESS) throw std::bad_alloc{};
}
Tokenizer::Tokenizer(Tokenizer&&) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::span<const std::uint32_t> Tokenizer::split(std::string_view text) {
  simdjson::dom::parser& parser = parsers_->splitter;
  const std::size_t needed = text.size() + json_padding;
  if (parser.capacity() < needed && parser.allocate(needed + needed / 4) != simdjson::SUCCESS) throw std::bad_alloc{};
  auto& stage = *parser.implementation;
  if (stage.stage1(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), simdjson::stage1_mode::regular) !=
      simdjson::SUCCESS)
    return {};
  std::fill_n(&stage.structural_indexes[stage.n_structural_indexes], 4, static_cast<std::uint32_t>(text.size()));
  return {stage.structural_indexes.get(), stage.n_structural_indexes};
}

std::optional<std::string_view> Tokenizer::unescape(const char* quote, char* out) const {
  const simdjson::ondemand::raw_json_string raw{reinterpret_cast<const std::uint8_t*>(quote + 1)};
  auto* next = reinterpret_cast<std::uint8_t*>(out);
  std::string_view text;
  return parsers_->unescaper.unescape(raw, next).get(text) == simdjson::SUCCESS ? std::optional{text} : std::nullopt;
}

void append_minified(std::string_view record, std::string& out) {
  const std::size_t start = out.size();
  std::size_t size = 0;
  out.resize(start + record.size() + json_padding);
  // This fails only on an unclosed string, which a good record does not have.
  [[maybe_unused]] const auto error = simdjson::minify(record.data(), record.size(), &out[start], size);
  out.resize(start + size);
}

}  // namespace stipule
