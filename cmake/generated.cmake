# The list of shipped models, and the headers, models, templates and device code that the library
# carries, from the tree at ${root}.
set(generated "${PROJECT_BINARY_DIR}/generated")

set(shipped "")
foreach(source ${model_sources})
  get_filename_component(id ${source} NAME_WE)
  string(APPEND shipped " X(${id})")
endforeach()
file(CONFIGURE OUTPUT "${generated}/shipped_models.h"
     CONTENT "#define POP_SHIPPED_MODELS(X)${shipped}\n")

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${root}"
     "${root}/include/*.h" "${root}/models/*.c" "${root}/templates/*.c" "${root}/src/*.cl"
     "${root}/src/*_shared.h")
list(TRANSFORM embedded PREPEND "${root}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT "${generated}/embedded.c"
  COMMAND ${CMAKE_COMMAND} "-DROOT=${root}" "-DFILES=${embedded}"
          "-DOUTPUT=${generated}/embedded.c" -P "${root}/cmake/embed.cmake"
  DEPENDS ${embedded_paths} "${root}/cmake/embed.cmake"
  VERBATIM)
list(APPEND library_sources "${generated}/embedded.c")
