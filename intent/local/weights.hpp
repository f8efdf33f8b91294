// Gets model files into the cache: from the Hugging Face hub, and for our own model by merging in the adapter.
#pragma once

#include <filesystem>
#include <string>

#include "stipule/model.hpp"

namespace stipule::local {

struct HubFile {
  std::string repository;  ///< OWNER/NAME
  std::string revision;
  std::string name;
  std::string sha256;  ///< if empty, the one that the hub states is used
};

/// The file's place in the cache, after downloading it if need be.
Result<std::filesystem::path> fetch(const HubFile& file, const ModelOptions& options, const Interrupt& interrupt = {});

/// The repository's GGUF file: one that is in the cache already, else its only one, else the usual quantisation.
Result<std::string> choose_gguf(const std::string& repository, const Interrupt& interrupt);

/// The folder with the files of the model that our adapter is for.
Result<std::filesystem::path> base_model_folder(const ModelOptions& options, const Interrupt& interrupt = {});

/// The GGUF file of Stipule's own model.
Result<std::filesystem::path> own_model_file(const ModelOptions& options, const Interrupt& interrupt = {});

}  // namespace stipule::local
