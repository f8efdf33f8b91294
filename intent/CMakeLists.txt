find_package(CURL 7.85 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stipule_library(intent ${sources})
target_link_libraries(stipule_intent PUBLIC stipule_compiler PRIVATE CURL::libcurl PkgConfig::re2 Threads::Threads)
add_subdirectory(local)
