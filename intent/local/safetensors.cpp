#include "intent/local/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "intent/reading/mentions.hpp"

namespace stipule::local {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors and GGUF are read and written as they lie");
constexpr std::uint64_t largest_header = 1U << 24U;

Error damaged(const std::string& what) {
  return {Code::model_unavailable, "the local model's weights are damaged: " + what};
}
std::size_t size_of(const Json& number) { return static_cast<std::size_t>(reading::number_value(number.text)); }

}  // namespace

Result<Safetensors> Safetensors::open(std::istream& stream) {
  std::uint64_t size = 0;
  stream.read(reinterpret_cast<char*>(&size), sizeof size);
  if (!stream || size > largest_header) return damaged("they have no header");
  std::string text(size, ' ');
  stream.read(text.data(), static_cast<std::streamsize>(size));
  Result<Json> header = parse_json(text);
  if (!header) return damaged("their header is not JSON");
  return Safetensors{stream, std::move(header).value()};
}

Result<Matrix> Safetensors::read(std::string_view name) const {
  const Json& entry = header_[name];
  const std::vector<Json>& shape = entry["shape"].items;
  if (entry["dtype"].text != "BF16" || shape.empty() || shape.size() > 2 || entry["data_offsets"].items.empty()) {
    return damaged("they hold no matrix " + ticked(name));
  }
  Matrix matrix{shape.size() == 2 ? size_of(shape[0]) : 1, size_of(shape.back()), {}};
  std::vector<std::uint16_t> halves(matrix.rows * matrix.columns);
  stream_->seekg(data_ + static_cast<std::streamoff>(size_of(entry["data_offsets"].items[0])));
  stream_->read(reinterpret_cast<char*>(halves.data()), static_cast<std::streamsize>(halves.size() * 2));
  if (!*stream_) return damaged(ticked(name) + " is cut off");
  matrix.values.resize(halves.size());
  std::ranges::transform(halves, matrix.values.begin(),
                         [](std::uint32_t half) { return std::bit_cast<float>(half << 16U); });
  return matrix;
}

}  // namespace stipule::local
