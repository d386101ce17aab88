# The list of shipped models, and the headers, models, templates and device code that the library carries.
set(generated "${PROJECT_BINARY_DIR}/generated")

set(shipped "")
foreach(source ${model_sources})
  get_filename_component(id ${source} NAME_WE)
  string(APPEND shipped " X(${id})")
endforeach()
file(CONFIGURE OUTPUT "${generated}/shipped_models.h"
     CONTENT "#define POP_SHIPPED_MODELS(X)${shipped}\n")

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     include/*.h models/*.c templates/*.c src/*.cl src/*_shared.h)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT "${generated}/embedded.c"
  COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}"
          "-DOUTPUT=${generated}/embedded.c" -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${embedded_paths} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  VERBATIM)
list(APPEND library_sources "${generated}/embedded.c")
