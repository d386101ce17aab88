# The engine without its readers, writers and program, so that it builds where no package can be
# installed. bench/gpu runs this.
cmake_minimum_required(VERSION 3.21)
project(populace_gpu_table LANGUAGES C)

get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_STANDARD 17)
find_package(Threads REQUIRED)
include("${root}/cmake/flags.cmake")
include("${root}/cmake/variants.cmake")

foreach(layer base store device space phase engine)
  file(GLOB layer_sources CONFIGURE_DEPENDS "${root}/src/${layer}/*.c")
  list(APPEND library_sources ${layer_sources})
endforeach()
set(simd_sources ${library_sources})
list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
list(FILTER library_sources EXCLUDE REGEX "_simd\\.c$")
file(GLOB model_sources CONFIGURE_DEPENDS "${root}/models/*.c")
include("${root}/cmake/generated.cmake")

include_directories("${root}/include")
add_library(populace_internal INTERFACE)
target_include_directories(populace_internal INTERFACE "${root}/src" "${generated}" .)
target_compile_definitions(populace_internal INTERFACE _GNU_SOURCE POP_VERSION="")
add_isa_variants(variants "${simd_sources}" "${model_sources}")

add_executable(gpu_table gpu_table.c ${library_sources} ${variants})
target_link_libraries(gpu_table PRIVATE populace_internal Threads::Threads :libxxhash.so.0
                      ${CMAKE_DL_LIBS} m)
