stipule_library(local_prompt operators.cpp prompt.cpp vocabulary.cpp)
target_link_libraries(stipule_local_prompt PUBLIC stipule_reading)

add_executable(stipule-render-prompts EXCLUDE_FROM_ALL render_prompts.cpp)
target_include_directories(stipule-render-prompts PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stipule-render-prompts PRIVATE stipule_local_prompt)

# The adapter is assembled into the library. Its hash is a definition, so that ccache too sees a new one.
set(adapter ${CMAKE_CURRENT_SOURCE_DIR}/adapter.safetensors)
file(SHA256 ${adapter} adapter_hash)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${adapter})

target_sources(stipule_intent PRIVATE
  adapter.cpp cache.cpp doubts.cpp draft.cpp gguf.cpp grammar.cpp local_model.cpp merge.cpp
  revision.cpp safetensors.cpp search.cpp server.cpp specialist.cpp weights.cpp)
set_source_files_properties(adapter.cpp TARGET_DIRECTORY stipule_intent PROPERTIES
  COMPILE_DEFINITIONS "STIPULE_ADAPTER_FILE=\"${adapter}\";STIPULE_ADAPTER_HASH=\"${adapter_hash}\"")
set_source_files_properties(gguf.cpp merge.cpp safetensors.cpp TARGET_DIRECTORY stipule_intent PROPERTIES
  COMPILE_OPTIONS -O3)
target_link_libraries(stipule_intent PRIVATE stipule_local_prompt)
