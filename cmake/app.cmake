# The app's server, with the page inside it. It is no part of libpopulace, and it loads
# libwebsockets only when it is used (src/app/websockets.h).
add_custom_command(OUTPUT "${generated}/page.c"
  COMMAND ${CMAKE_COMMAND} "-DROOT=${web_output}" "-DFILES=index.html;app.js;app.css"
          -DLIST=pop_page_files "-DOUTPUT=${generated}/page.c" -P "${root}/cmake/embed.cmake"
  DEPENDS ${web_files} "${root}/cmake/embed.cmake"
  VERBATIM)

file(GLOB app_sources CONFIGURE_DEPENDS src/app/*.c)
add_library(populace_app OBJECT ${app_sources} "${generated}/page.c")
add_dependencies(populace_app web)
target_include_directories(populace_app SYSTEM PRIVATE ${app_includes})
target_link_libraries(populace_app PRIVATE populace_internal)
file(REAL_PATH "${websockets_LIBRARY}" websockets_file)
cmake_path(GET websockets_file FILENAME websockets_name)
target_compile_definitions(populace_app PRIVATE POP_WEBSOCKETS_LIBRARY="${websockets_name}")
# A wheel carries only the libraries that are linked.
if(SKBUILD)
  target_compile_definitions(populace_app PRIVATE POP_WEBSOCKETS_LINKED)
  target_link_libraries(populace_app INTERFACE ${app_libraries})
endif()
