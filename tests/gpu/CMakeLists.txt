add_subdirectory(programs)

# ncu knows nothing of the lock that jobs share.
set(test_properties RESOURCE_LOCK gpu)
counterbook_tests(gpu test_gpu profiler re2::re2)
add_dependencies(gpu_tests gpu_programs)
target_sources(gpu_tests PRIVATE answer_sheets.cpp)
