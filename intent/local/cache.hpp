// The user's cache folder. A file in it is complete or absent, whatever interrupts or races with its making.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

#include "stipule/control.hpp"
#include "stipule/error.hpp"

namespace stipule::local {

/// STIPULE_CACHE, else `stipule` under XDG_CACHE_HOME or ~/.cache.
Result<std::filesystem::path> cache_folder();

/// Has `write` make the file unless it exists. A second process waits for the first, and then has nothing to do.
Result<void> make_once(const std::filesystem::path& file, const Interrupt& interrupt,
                       const std::function<Result<void>(std::ostream&)>& write);

}  // namespace stipule::local
