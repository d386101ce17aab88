# Bundles web/src into ${web_files}: index.html, app.js and app.css in ${web_output}. The packages
# go in the build folder, so the source tree may be read-only and builds do not disturb each other.
find_program(NPM_PROGRAM npm)
if(NOT NPM_PROGRAM)
  message(FATAL_ERROR "The app's page is built with Node.js 18 or newer and npm, which is not on "
          "PATH. On Debian or Ubuntu: apt-get install nodejs npm")
endif()

set(web_source "${PROJECT_SOURCE_DIR}/web")
set(web_output "${PROJECT_BINARY_DIR}/web")
set(web_packages "${PROJECT_BINARY_DIR}/web-packages")
set(web_files "${web_output}/index.html" "${web_output}/app.js" "${web_output}/app.css")
file(MAKE_DIRECTORY "${web_packages}")

set(web_manifests "${web_source}/package.json" "${web_source}/package-lock.json"
    "${web_source}/.npmrc")
add_custom_command(OUTPUT "${web_packages}/installed"
  COMMAND ${CMAKE_COMMAND} -E copy ${web_manifests} .
  COMMAND ${NPM_PROGRAM} ci --omit=dev --prefer-offline --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${web_manifests}
  WORKING_DIRECTORY "${web_packages}"
  COMMENT "Installing the page's packages with npm"
  VERBATIM)

file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web_source}/src/*")
add_custom_command(OUTPUT ${web_files}
  COMMAND ${CMAKE_COMMAND} -E env "NODE_PATH=${web_packages}/node_modules"
          "${web_packages}/node_modules/.bin/esbuild" "app=${web_source}/src/main.tsx"
          "${web_source}/src/index.html" --loader:.html=copy --bundle --minify --format=esm
          --target=es2022 --log-level=warning "--outdir=${web_output}"
  DEPENDS "${web_packages}/installed" ${web_sources} "${web_source}/tsconfig.json"
  COMMENT "Bundling the page"
  VERBATIM)
add_custom_target(web DEPENDS ${web_files})
