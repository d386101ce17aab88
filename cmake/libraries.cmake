# The libraries that the engine is built on. A missing one is named with its package.

# Adds to the lists ${group}_libraries and ${group}_includes.
macro(need_library group name header package)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE ${header})
  if(${name}_LIBRARY AND ${name}_INCLUDE)
    list(APPEND ${group}_libraries ${${name}_LIBRARY})
    list(APPEND ${group}_includes ${${name}_INCLUDE})
  else()
    list(APPEND missing_packages ${package})
  endif()
endmacro()

need_library(engine csv csv.h libcsv-dev)
need_library(engine expat expat.h libexpat1-dev)
need_library(engine jansson jansson.h libjansson-dev)
need_library(engine png png.h libpng-dev)
need_library(engine sqlite3 sqlite3.h libsqlite3-dev)
need_library(engine xxhash xxhash.h libxxhash-dev)
need_library(engine yaml yaml.h libyaml-dev)
need_library(engine z zlib.h zlib1g-dev)
need_library(engine zstd zstd.h libzstd-dev)
need_library(app websockets libwebsockets.h libwebsockets-dev)

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Populace cannot be built without these libraries. On Debian or Ubuntu:\n"
          "  sudo apt-get install ${missing_packages}")
endif()
