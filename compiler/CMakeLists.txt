find_package(simdjson REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stipule_library(compiler ${sources})
target_include_directories(stipule_compiler SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(stipule_compiler PRIVATE XXH_INLINE_ALL)
target_link_libraries(stipule_compiler PUBLIC stipule_validator PRIVATE simdjson::simdjson Threads::Threads)
