counterbook_tests(cli server test_gpu)
set_property(SOURCE install_test.cpp PROPERTY COMPILE_DEFINITIONS
             CMAKE_COMMAND="${CMAKE_COMMAND}" CMAKE_NM="${CMAKE_NM}")
