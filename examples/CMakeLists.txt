add_executable(example_ask ask.cpp)
target_link_libraries(example_ask PRIVATE stipule::intent stipule::compiler stipule::codegen)

add_executable(example_match match.cpp)
target_link_libraries(example_match PRIVATE stipule::compiler)

add_executable(example_backend backend.cpp)
target_link_libraries(example_backend PRIVATE stipule::validator)
