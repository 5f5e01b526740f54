find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp nvprof/*.cpp)
add_executable(counterbook ${sources})
counterbook_defaults(counterbook)
target_link_libraries(counterbook PRIVATE server CLI11::CLI11)
set_target_properties(counterbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(counterbook counterbook-worker counterbook-agent)

# Half of the time that Perfworks takes for a config image goes to glibc's malloc. Its stand-in
# must use static TLS: on glibc 2.39, one that does not recurses without end once CUPTI is opened.
if(NOT SANITIZERS)
  find_library(TCMALLOC_LIBRARY tcmalloc_minimal REQUIRED)
  target_link_libraries(counterbook PRIVATE ${TCMALLOC_LIBRARY})
  target_sources(counterbook PRIVATE allocator/settings.cpp)
endif()
