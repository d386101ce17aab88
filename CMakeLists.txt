cmake_minimum_required(VERSION 3.21)
project(populace VERSION 0.1.0 DESCRIPTION "An agent-based modelling engine" LANGUAGES C)

option(POPULACE_TESTS "Build the tests" OFF)
option(POPULACE_WERROR "Treat warnings as errors" OFF)
option(POPULACE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(POPULACE_FUZZ "With the tests, build the libFuzzer programs (clang only)" OFF)
set(POPULACE_PYTHON "" CACHE FILEPATH "Build the Python package for this interpreter, with its cffi")

set(oldest_GNU 12)
set(oldest_Clang 14)
if(NOT CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL "${oldest_${CMAKE_C_COMPILER_ID}}"
   OR NOT DEFINED oldest_${CMAKE_C_COMPILER_ID})
  message(FATAL_ERROR "Populace needs gcc ${oldest_GNU} or clang ${oldest_Clang} or newer, and "
          "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. "
          "Name another: make clean && make CC=clang")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
include(cmake/libraries.cmake)

include(cmake/flags.cmake)
include(cmake/variants.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(app|cli|mpi)/|_simd\\.c$")
file(GLOB simd_sources CONFIGURE_DEPENDS src/*/*_simd.c)
file(GLOB model_sources CONFIGURE_DEPENDS models/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")

set(root "${PROJECT_SOURCE_DIR}")
include(cmake/generated.cmake)
include(cmake/web.cmake)

include_directories(include)
add_library(populace_internal INTERFACE)
target_include_directories(populace_internal INTERFACE src "${PROJECT_BINARY_DIR}/generated")
target_include_directories(populace_internal SYSTEM INTERFACE ${engine_includes})
target_compile_definitions(populace_internal INTERFACE _GNU_SOURCE
                           POP_VERSION="${PROJECT_VERSION}")
set(library_dependencies Threads::Threads ${engine_libraries} ${CMAKE_DL_LIBS} m)

add_library(populace_objects OBJECT ${library_sources})
target_link_libraries(populace_objects PRIVATE populace_internal ${library_dependencies})
set(library_objects $<TARGET_OBJECTS:populace_objects>)
add_isa_variants(library_objects "${simd_sources}" "${model_sources}")

# The archive holds one object, so a program gets all that a loaded model may call.
add_custom_command(OUTPUT populace.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${library_objects} -o populace.o
  DEPENDS ${library_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(populace_static STATIC populace.o)
set_target_properties(populace_static PROPERTIES LINKER_LANGUAGE C)
add_dependencies(populace_static populace_shared) # so that Makefiles build the objects first
add_library(populace_shared SHARED ${library_objects})
target_link_libraries(populace_static PUBLIC ${library_dependencies})
target_link_libraries(populace_shared PRIVATE ${library_dependencies})
target_link_options(populace_shared PRIVATE LINKER:-z,nodelete) # its threads outlive a dlclose
set_target_properties(populace_static populace_shared PROPERTIES OUTPUT_NAME populace)
set_target_properties(populace_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# A loaded model calls the engine, so a program takes the whole library and exports it.
function(link_engine target)
  target_sources(${target} PRIVATE ${library_objects})
  target_link_libraries(${target} PRIVATE populace_internal ${library_dependencies})
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

include(cmake/app.cmake)

# The Python package has the commands too, for models that are written in Python.
add_library(populace_cli OBJECT ${cli_sources})
target_link_libraries(populace_cli PRIVATE populace_internal ${library_dependencies})

add_executable(populace src/cli/main.c $<TARGET_OBJECTS:populace_cli>)
link_engine(populace)
target_link_libraries(populace PRIVATE populace_app)

if(POPULACE_PYTHON OR SKBUILD)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/mpi.cmake)
  include(cmake/install.cmake)
endif()

if(POPULACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
