find_package(CLI11 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stipule ${sources})
target_include_directories(stipule PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stipule PRIVATE stipule_intent stipule_compiler stipule_codegen CLI11::CLI11 fmt::fmt PkgConfig::re2)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS STIPULE_VERSION="${PROJECT_VERSION}")
add_dependencies(stipule stipule_sqlite)
