find_package(MPI REQUIRED COMPONENTS C)

add_executable(gapsim-pattern pattern.c)
target_link_libraries(gapsim-pattern PRIVATE MPI::MPI_C)

add_library(gapsim_stopwatch MODULE stopwatch.c)
target_link_libraries(gapsim_stopwatch PRIVATE MPI::MPI_C)
