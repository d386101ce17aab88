# The module through which a study uses MPI. Without an MPI library, everything else is built.
find_package(MPI QUIET COMPONENTS C)
include(GNUInstallDirs)
file(RELATIVE_PATH program_to_modules ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBDIR}/populace)
target_compile_definitions(populace_cli PRIVATE POP_MODULE_FOLDER="${program_to_modules}")

if(MPI_C_FOUND)
  add_library(populace_mpi MODULE src/mpi/link.c)
  target_link_libraries(populace_mpi PRIVATE populace_internal MPI::MPI_C)
  set_target_properties(populace_mpi PROPERTIES PREFIX "" OUTPUT_NAME populace-mpi
                        INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(populace populace_mpi)
  install(TARGETS populace_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/populace)
else()
  message(STATUS "MPI was not found, so studies will not run under mpirun")
endif()
