find_package(CURL 7.87 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# Reading a sentence is a library of its own, so that training links neither the adapter nor libcurl.
file(GLOB sources CONFIGURE_DEPENDS reading/*.cpp)
stipule_library(reading ${sources})
target_link_libraries(stipule_reading PUBLIC stipule_validator PkgConfig::re2)

file(GLOB sources CONFIGURE_DEPENDS *.cpp meaning/*.cpp prompts/*.cpp runners/*.cpp)
stipule_library(intent ${sources})
target_link_libraries(stipule_intent PUBLIC stipule_compiler
  PRIVATE stipule_reading CURL::libcurl OpenSSL::Crypto PkgConfig::re2 Threads::Threads)
add_subdirectory(local)
