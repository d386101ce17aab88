# pytest-3 is the name that apt gives it, and runs on the Python that it was installed for.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
add_test(NAME bench COMMAND ${PYTEST} -q -p no:cacheprovider tests/bench
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(bench PROPERTIES TIMEOUT 300
  ENVIRONMENT "POPULACE=$<TARGET_FILE:populace>;PYTHONPATH=${PROJECT_SOURCE_DIR}")
