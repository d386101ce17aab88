# The program, both libraries, the headers, and the CMake and pkg-config files. An installed tree
# names no prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# What the static library needs, as plain flags. -rdynamic lets a loaded model call the engine.
set(static_flags -rdynamic)
foreach(library pthread ${engine_libraries} ${CMAKE_DL_LIBS} m)
  if(library MATCHES "^(.*)/lib([^/]+)\\.(so|a)$")
    list(APPEND static_flags -L${CMAKE_MATCH_1} -l${CMAKE_MATCH_2})
  else()
    list(APPEND static_flags -l${library})
  endif()
endforeach()
list(REMOVE_DUPLICATES static_flags)
set_target_properties(populace_static PROPERTIES EXPORT_NAME static INTERFACE_LINK_LIBRARIES
  "$<BUILD_INTERFACE:${library_dependencies}>;$<INSTALL_INTERFACE:${static_flags}>")
set_target_properties(populace_shared PROPERTIES EXPORT_NAME populace)

install(TARGETS populace)
install(TARGETS populace_shared populace_static EXPORT populace
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/populace TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/populace)
install(EXPORT populace NAMESPACE populace:: FILE populace-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(populace-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/populace-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_flags " " pc_static_flags)
configure_file(cmake/populace.pc.in populace.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/populace.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
