# The package. Under pip it is installed into a wheel; otherwise this folder of the build tree can
# go on PYTHONPATH, with links to the sources, so that an edit needs no build.
if(POPULACE_PYTHON)
  set(Python_EXECUTABLE "${POPULACE_PYTHON}")
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The package needs Python 3.10 or newer and its headers. On Debian or "
          "Ubuntu:\n  sudo apt-get install python3-dev")
endif()

file(GLOB public_headers CONFIGURE_DEPENDS "${root}/include/populace/*.h")
file(GLOB_RECURSE all_headers CONFIGURE_DEPENDS "${root}/include/*.h")
file(GLOB native_headers CONFIGURE_DEPENDS native/*.h)
file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
# These two hold the macros of a model's file.
list(FILTER public_headers EXCLUDE REGEX "/(model|kernel)\\.h$")

add_custom_command(OUTPUT native.c
  COMMAND Python::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/native/generate.py" native.c
          "${CMAKE_C_COMPILER}" "${root}/include" ${public_headers} ${native_headers}
  DEPENDS native/generate.py ${all_headers} ${native_headers}
  VERBATIM)
# Wrappers gain nothing from more optimisation, and their warnings are cffi's.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/native.c" PROPERTIES
                            COMPILE_OPTIONS "-O1;-w")

# Loading a user's model makes the engine's library global, with every library that it names. Other
# modules would then bind to our SQLite, libpng or OpenSSL in place of their own. So the engine's
# library names none: it is loaded, and they are, by a module that is otherwise empty.
add_library(python_engine SHARED "${CMAKE_CURRENT_BINARY_DIR}/native.c" ${native_sources}
            ${library_objects} $<TARGET_OBJECTS:populace_app> $<TARGET_OBJECTS:populace_cli>)
target_link_libraries(python_engine PRIVATE populace_internal Python::Module ${CMAKE_DL_LIBS} m)

file(CONFIGURE OUTPUT empty.c CONTENT "typedef int nothing;\n")
add_library(python_native MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
target_link_options(python_native PRIVATE LINKER:--no-as-needed)
target_link_libraries(python_native PRIVATE python_engine ${library_dependencies}
                      "$<$<BOOL:${SKBUILD}>:${app_libraries}>")

set(package "${CMAKE_CURRENT_BINARY_DIR}/populace")
set_target_properties(python_engine PROPERTIES OUTPUT_NAME populace_python
                      LIBRARY_OUTPUT_DIRECTORY "${package}")
set_target_properties(python_native PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN")
add_custom_target(python_package ALL DEPENDS python_native populace)

if(SKBUILD)
  # No MPI module, which must be built with the launcher's own library.
  target_compile_definitions(populace_cli PRIVATE POP_MODULE_FOLDER=".")
  install(TARGETS python_native python_engine LIBRARY DESTINATION populace)
  install(TARGETS populace RUNTIME DESTINATION populace/bin)
  install(DIRECTORY "${root}/include" DESTINATION populace)
  return()
endif()

file(MAKE_DIRECTORY "${package}/bin")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/populace" "${package}/bin/populace" SYMBOLIC)
file(CREATE_LINK "${root}/include" "${package}/include" SYMBOLIC)
file(GLOB modules CONFIGURE_DEPENDS populace/*)
list(FILTER modules EXCLUDE REGEX "/__pycache__$")
foreach(module ${modules})
  get_filename_component(name "${module}" NAME)
  file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()
