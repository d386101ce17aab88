# Each test_*.c is one cmocka program. Files under support/ are linked into all of them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
find_package(OpenCL REQUIRED)

if(POPULACE_FUZZ)
  add_subdirectory(fuzz)
endif()

# A sanitized library links only into a sanitized program, which the example is not.
if(NOT POPULACE_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR}
           ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(install PROPERTIES TIMEOUT 300
                       ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC populace_internal PkgConfig::cmocka OpenCL::OpenCL)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC POP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           CL_TARGET_OPENCL_VERSION=120)

# Up to gcc 13, the leak checker now and then misreads a loaded library's thread storage and crashes.
set(environment "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
    ASAN_OPTIONS=intercept_tls_get_addr=0
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0")

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  link_engine(${name})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment}")
endforeach()

target_link_libraries(test_program_allocations PRIVATE populace_cli populace_app)

# In test_allocations a stand-in takes the place of OpenCL.
target_sources(test_allocations PRIVATE driver/opencl.c)
target_link_options(test_allocations PRIVATE LINKER:--wrap=dlopen)

# A sanitized library cannot be loaded into the plain program that this test builds.
if(NOT POPULACE_SANITIZE)
  add_dependencies(test_loader populace_shared)
  target_compile_definitions(test_loader PRIVATE
                             POP_SHARED_LIBRARY="$<TARGET_FILE:populace_shared>")
endif()

# Each of these folders is one pytest run, on the program as a user meets it. Debian's pytest may
# belong to another Python than the first found.
find_program(PYTEST_PROGRAM NAMES pytest-3 pytest REQUIRED)
set(pytest_environment "POPULACE=$<TARGET_FILE:populace>" PYTHONDONTWRITEBYTECODE=1
    "PYTHONPATH=${PROJECT_SOURCE_DIR}" ${environment})
foreach(name app cli bench)
  add_test(NAME ${name} COMMAND ${PYTEST_PROGRAM} -q -rs -p no:cacheprovider
           ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT "${pytest_environment}")
endforeach()

# A sanitized library cannot be loaded into a plain interpreter.
if(POPULACE_PYTHON AND NOT POPULACE_SANITIZE)
  add_test(NAME python COMMAND ${POPULACE_PYTHON} -m pytest -q -rs -p no:cacheprovider -m "not slow"
           ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES TIMEOUT 1800 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR};${environment}")
endif()
