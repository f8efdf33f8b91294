// Joins a base model in the makers' format with our adapter, and writes the result for llama.cpp.
#pragma once

#include <filesystem>
#include <ostream>
#include <string_view>

#include "stipule/control.hpp"
#include "stipule/error.hpp"

namespace stipule::local {

/// `base` is a folder with the config.json, tokenizer.json and model.safetensors of a Llama-layout model whose output
/// matrix is its embeddings. `adapter` is the safetensors file that train/ writes.
Result<void> merge_to_gguf(const std::filesystem::path& base, std::string_view adapter, const Interrupt& interrupt,
                           std::ostream& out);

}  // namespace stipule::local
