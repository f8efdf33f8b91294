// Writes llama.cpp's model format, GGUF version 3: settings, a table of tensors, then the tensors' bytes.
#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include "intent/local/safetensors.hpp"

namespace stipule::local {

class GgufWriter {
 public:
  void set_text(std::string_view key, std::string_view value);
  void set_count(std::string_view key, std::uint32_t value);
  void set_real(std::string_view key, float value);
  void set_flag(std::string_view key, bool value);
  void set_texts(std::string_view key, std::span<const std::string> values);
  void set_integers(std::string_view key, std::span<const std::int32_t> values);

  /// A single row is stored exactly, and a matrix as Q8_0, for which its width must be a multiple of 32.
  void add_tensor(std::string_view name, const Matrix& matrix);

  void write(std::ostream& out) const;

 private:
  void begin_setting(std::string_view key, std::uint32_t type);

  std::string settings_;
  std::string table_;
  std::string data_;
  std::uint64_t setting_count_ = 0;
  std::uint64_t tensor_count_ = 0;
};

}  // namespace stipule::local
