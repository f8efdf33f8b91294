cmake_minimum_required(VERSION 3.22)
project(stipule VERSION 0.1.0 LANGUAGES CXX)

option(STIPULE_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# One library a folder. Users see `include/`; the folders see each other's headers as "validator/json.hpp".
function(stipule_library name)
  add_library(stipule_${name} STATIC ${ARGN})
  add_library(stipule::${name} ALIAS stipule_${name})
  target_compile_features(stipule_${name} PUBLIC cxx_std_20)
  target_include_directories(stipule_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(stipule_${name} PRIVATE fmt::fmt)
endfunction()

# Each folder links only those above it.
add_subdirectory(validator)
add_subdirectory(compiler)
add_subdirectory(codegen)
add_subdirectory(intent)
add_subdirectory(cli)

if(STIPULE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
