set(PYTHON_ROOT /usr CACHE PATH "Has pytest and pandas, by the time that the tests run")
add_test(NAME "python: the package and its wheel" COMMAND ${PYTHON_ROOT}/bin/pytest tests/python
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties("python: the package and its wheel" PROPERTIES
  ENVIRONMENT "COUNTERBOOK_BUILD_DIR=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};CUPTI_LIBRARY=${CUPTI_LIBRARY}"
  FIXTURES_REQUIRED catalog TIMEOUT 900)

# The agent finds each among the loaded libraries by its soname.
add_library(stand_in_driver MODULE stand_in.cpp)
add_library(stand_in_cupti MODULE stand_in.cpp)
target_link_options(stand_in_driver PRIVATE LINKER:-soname,libcuda.so.1)
target_link_options(stand_in_cupti PRIVATE LINKER:-soname,libcupti.so.${CUDAToolkit_VERSION_MAJOR})
foreach(library stand_in_driver stand_in_cupti)
  target_link_libraries(${library} PRIVATE cupti_headers)
endforeach()
