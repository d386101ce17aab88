# Run as a script: writes OUTPUT, a C file that holds the text of FILES (see src/base/embedded.h).
set(arrays "")
set(entries "")
set(number 0)
foreach(path ${FILES})
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char text_${number}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${path}\", (const char *)text_${number}},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n${arrays}"
     "const pop_embedded_file pop_embedded_files[] = {\n${entries}    {0, 0}};\n")
