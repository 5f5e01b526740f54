counterbook_tests(cli server test_gpu)
set_source_files_properties(install_test.cpp PROPERTIES COMPILE_DEFINITIONS CMAKE_COMMAND="${CMAKE_COMMAND}")
