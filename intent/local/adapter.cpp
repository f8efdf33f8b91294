#include "intent/local/adapter.hpp"

asm(".pushsection .rodata\n"
    "stipule_adapter_begin: .incbin \"" STIPULE_ADAPTER_FILE
    "\"\n"
    "stipule_adapter_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char stipule_adapter_begin[];
extern "C" [[gnu::visibility("hidden")]] const char stipule_adapter_end[];

namespace stipule::local {

std::string_view adapter_bytes() { return {+stipule_adapter_begin, +stipule_adapter_end}; }

std::string_view adapter_version() { return std::string_view{STIPULE_ADAPTER_HASH}.substr(0, 12); }

}  // namespace stipule::local
