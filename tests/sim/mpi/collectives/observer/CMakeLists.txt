set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(collective_observer observer.cpp)
target_include_directories(collective_observer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(collective_observer PRIVATE MPI::MPI_CXX)
set_target_properties(collective_observer PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
add_dependencies(test_sim_mpi_collectives collective_observer)
