# An installation can be moved: the libraries that it needs are copied beside the helpers.
# The C library is the machine's, and NVIDIA's libraries are only ever opened at run time.
install(TARGETS counterbook RUNTIME DESTINATION bin)
install(CODE "set(helper_subdir ${HELPER_SUBDIR})\nset(strip ${CMAKE_STRIP})")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake)
# The script sets the final search path, and needs one at least as long to write over. It is built
# in, because CMake would reserve the room with empty entries, which mean the current folder.
set_target_properties(counterbook PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN/../${HELPER_SUBDIR}/unset")

install(FILES LICENSE CREDITS.md README.md DESTINATION share/doc/counterbook)
install(FILES ${PROJECT_BINARY_DIR}/web/licences.md DESTINATION share/doc/counterbook/licences RENAME page.md)
install(CODE "set(environment ${fmt_DIR}/../../..)")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/CollectLicences.cmake)
install(DIRECTORY docs DESTINATION share/doc/counterbook)
file(CONFIGURE OUTPUT completions/counterbook CONTENT [[eval "$(counterbook completion bash)"]])
install(FILES ${PROJECT_BINARY_DIR}/completions/counterbook DESTINATION share/bash-completion/completions)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME counterbook-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
