find_package(CURL 7.85 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stipule_library(intent ${sources})
target_link_libraries(stipule_intent PUBLIC stipule_compiler PRIVATE CURL::libcurl Threads::Threads)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/local/CMakeLists.txt)
  add_subdirectory(local)
endif()
