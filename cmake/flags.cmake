# What keeps floats the same everywhere, and lets loops with conditions vectorise.
set(exact_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)

# What a model is built with, shipped or not. The loader gets these lists as definitions.
set(model_flags -O3 -fno-plt ${exact_flags} -Werror=double-promotion -Werror=implicit-function-declaration
    -Werror=incompatible-pointer-types -Werror=int-conversion -Werror=return-type)
# gcc would turn a chain of five or more ifs into a switch, which it cannot vectorise.
set(model_flags_GNU -ftrack-macro-expansion=0 -fno-bit-tests -fno-jump-tables)
# Hoisting would undo what keeps tests of one lane apart (kernel/turn.h), and sinking would put
# loads under conditions (kernel/vector_loop.h).
set(model_flags_Clang "SHELL:-mllvm -simplifycfg-hoist-common=false"
    "SHELL:-mllvm -instcombine-code-sinking=false")

add_compile_options(${exact_flags} -Wall -Wextra)
if(POPULACE_WERROR)
  add_compile_options(-Werror)
endif()
if(POPULACE_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # The checks keep loops scalar, which clang reports for each `omp simd`.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
if(POPULACE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
