find_package(Catch2 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /tests/engines/)
add_executable(stipule_tests ${sources})
target_include_directories(stipule_tests PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(stipule_tests SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(stipule_tests PRIVATE -O0)
target_compile_definitions(stipule_tests PRIVATE
  STIPULE_SOURCE="${PROJECT_SOURCE_DIR}"
  STIPULE_BUILD="${PROJECT_BINARY_DIR}")
target_link_libraries(stipule_tests PRIVATE
  stipule_intent stipule_compiler stipule_codegen fmt::fmt PkgConfig::re2 Threads::Threads
  Catch2::Catch2WithMain)
add_dependencies(stipule_tests stipule stipule_sqlite example_ask example_backend example_match)

add_test(NAME validator COMMAND stipule_tests [validator])
add_test(NAME compiler COMMAND stipule_tests [compiler])
add_test(NAME codegen COMMAND stipule_tests [codegen])
add_test(NAME commands COMMAND stipule_tests [cli])
add_test(NAME servers COMMAND stipule_tests [servers])
add_test(NAME intent COMMAND stipule_tests ~[validator]~[compiler]~[codegen]~[cli]~[servers])

# For the tests on real engines, which are in Python to use the usual drivers.
add_executable(engine_cases engines/cases.cpp support/generator.cpp support/helpers.cpp)
target_include_directories(engine_cases PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(engine_cases PRIVATE -O0)
target_compile_definitions(engine_cases PRIVATE STIPULE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(engine_cases PRIVATE stipule_codegen fmt::fmt)
