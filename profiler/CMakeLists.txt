# Each is a folder in modes/. The first is the default.
set(modes kernel nvtx source sm sample trace survey range stalls explain)

foreach(mode IN LISTS modes)
  string(APPEND each_mode " X(${mode})")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/modes/${mode}/agent)
    string(APPEND each_mode_with_an_agent " X(${mode})")
  endif()
endforeach()
configure_file(mode_list.hpp.in ${GENERATED_DIR}/profiler/mode_list.hpp @ONLY)

counterbook_library(profiler *.cpp jobs/*.cpp modes/*/*.cpp)
target_link_libraries(profiler PUBLIC results PRIVATE SQLiteCpp re2::re2)
set_source_files_properties(tools.cpp PROPERTIES COMPILE_DEFINITIONS HELPER_SUBDIR="${HELPER_SUBDIR}")

add_subdirectory(wire)
add_subdirectory(agent)
add_subdirectory(worker)

foreach(mode IN LISTS modes)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/modes/${mode}/CMakeLists.txt)
    add_subdirectory(modes/${mode})
  endif()
endforeach()
