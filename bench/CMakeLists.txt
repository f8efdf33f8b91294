add_executable(bench_library library.cpp)
target_link_libraries(bench_library PRIVATE stipule::compiler stipule::codegen fmt::fmt)
target_include_directories(bench_library PRIVATE ${PROJECT_SOURCE_DIR})
