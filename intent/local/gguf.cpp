#include "intent/local/gguf.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace stipule::local {
namespace {

enum SettingType : std::uint32_t { uint32 = 4, int32 = 5, float32 = 6, boolean = 7, string = 8, array = 9 };
enum TensorType : std::uint32_t { f32 = 0, q8_0 = 8 };
constexpr std::uint32_t version = 3;
constexpr std::size_t alignment = 32;
constexpr std::size_t block_size = 32;

template <class T>
void put(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void put_text(std::string& out, std::string_view text) {
  put<std::uint64_t>(out, text.size());
  out += text;
}

void pad(std::string& out) { out.append((alignment - out.size() % alignment) % alignment, '\0'); }

// IEEE half precision, for a scale, which is never negative or huge. The product moves the exponent into place.
std::uint16_t to_half(float scale) {
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(scale * 0x1p-112F) + 0x1000U) >> 13U);
}

// Q8_0: each block of 32 weights is one scale and 32 signed bytes.
void put_block(std::string& out, std::span<const float> weights) {
  float largest = 0;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  const float inverse = largest > 0 ? 127 / largest : 0;
  std::array<std::int8_t, block_size> bytes{};
  std::ranges::transform(weights, bytes.begin(),
                         [&](float w) { return static_cast<std::int8_t>(w * inverse + std::copysign(0.5F, w)); });
  put(out, to_half(largest / 127));
  put(out, bytes);
}

}  // namespace

void GgufWriter::begin_setting(std::string_view key, std::uint32_t type) {
  ++setting_count_;
  put_text(settings_, key);
  put(settings_, type);
}

void GgufWriter::set_text(std::string_view key, std::string_view value) {
  begin_setting(key, string);
  put_text(settings_, value);
}

void GgufWriter::set_count(std::string_view key, std::uint32_t value) {
  begin_setting(key, uint32);
  put(settings_, value);
}

void GgufWriter::set_real(std::string_view key, float value) {
  begin_setting(key, float32);
  put(settings_, value);
}

void GgufWriter::set_flag(std::string_view key, bool value) {
  begin_setting(key, boolean);
  put(settings_, value);
}

void GgufWriter::set_texts(std::string_view key, std::span<const std::string> values) {
  begin_setting(key, array);
  put(settings_, string);
  put<std::uint64_t>(settings_, values.size());
  for (const std::string& value : values) put_text(settings_, value);
}

void GgufWriter::set_integers(std::string_view key, std::span<const std::int32_t> values) {
  begin_setting(key, array);
  put(settings_, int32);
  put<std::uint64_t>(settings_, values.size());
  for (const std::int32_t value : values) put(settings_, value);
}

void GgufWriter::add_tensor(std::string_view name, const Matrix& matrix) {
  const bool is_vector = matrix.rows == 1;
  ++tensor_count_;
  put_text(table_, name);
  put<std::uint32_t>(table_, is_vector ? 1 : 2);
  put<std::uint64_t>(table_, matrix.columns);
  if (!is_vector) put<std::uint64_t>(table_, matrix.rows);
  put(table_, is_vector ? f32 : q8_0);
  put<std::uint64_t>(table_, data_.size());
  if (is_vector) {
    for (const float value : matrix.values) put(data_, value);
  } else {
    for (std::size_t i = 0; i + block_size <= matrix.values.size(); i += block_size) {
      put_block(data_, std::span{matrix.values}.subspan(i, block_size));
    }
  }
  pad(data_);
}

void GgufWriter::write(std::ostream& out) const {
  std::string head = "GGUF";
  put(head, version);
  put(head, tensor_count_);
  put(head, setting_count_);
  head += settings_ + table_;
  pad(head);
  out << head << data_;
}

}  // namespace stipule::local
