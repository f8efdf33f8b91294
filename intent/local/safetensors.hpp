// Reads matrices of bfloat16 from a safetensors file, one at a time.
#pragma once

#include <cstddef>
#include <istream>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "validator/json.hpp"

namespace stipule::local {

/// Row after row. A vector is one row.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

/// The stream must outlive this.
class Safetensors {
 public:
  static Result<Safetensors> open(std::istream& stream);
  [[nodiscard]] Result<Matrix> read(std::string_view name) const;

 private:
  Safetensors(std::istream& stream, Json header)
      : stream_{&stream}, header_{std::move(header)}, data_{stream.tellg()} {}

  std::istream* stream_;
  Json header_;
  std::streamoff data_;
};

}  // namespace stipule::local
