find_package(CURL 7.85 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stipule_library(intent ${sources})
target_link_libraries(stipule_intent PUBLIC stipule_compiler PRIVATE CURL::libcurl Threads::Threads)
add_subdirectory(local)
