set(PYTHON_ROOT /usr CACHE PATH "Has pytest and pandas, by the time that the tests run")
set(package "python: the package and its wheel")
set(measure "agent: in a Python process, over a stand-in for the driver")
add_test(NAME ${package} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${PYTHON_ROOT}/bin/pytest tests/python --ignore tests/python/test_measure.py)
add_test(NAME ${measure} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${PYTHON_ROOT}/bin/pytest tests/python/test_measure.py)
set_tests_properties(${package} ${measure} PROPERTIES
  ENVIRONMENT "COUNTERBOOK_BUILD_DIR=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};CUPTI_LIBRARY=${CUPTI_LIBRARY}"
  FIXTURES_REQUIRED catalog TIMEOUT 900)

# Python can load a sanitized agent only after the sanitizer's library. Python leaves its memory to
# the process's end, as the agent does its thread.
if(SANITIZERS)
  string(SUBSTRING ${SANITIZERS} 0 1 initial)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${initial}san.so
                  OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST ${measure} PROPERTY ENVIRONMENT_MODIFICATION LD_PRELOAD=set:${sanitizer}
               ASAN_OPTIONS=string_append::detect_leaks=0
               TSAN_OPTIONS=string_append::report_thread_leaks=0)
endif()

# The agent finds each among the loaded libraries by its soname.
add_library(stand_in_driver MODULE stand_in.cpp)
add_library(stand_in_cupti MODULE stand_in.cpp)
target_link_options(stand_in_driver PRIVATE LINKER:-soname,libcuda.so.1)
target_link_options(stand_in_cupti PRIVATE LINKER:-soname,libcupti.so.${CUDAToolkit_VERSION_MAJOR})
foreach(library stand_in_driver stand_in_cupti)
  target_link_libraries(${library} PRIVATE cupti_headers)
endforeach()
