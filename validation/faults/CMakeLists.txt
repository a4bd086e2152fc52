find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(gapsim-faults patterns.cpp)
target_compile_definitions(gapsim-faults PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(gapsim-faults PRIVATE MPI::MPI_CXX)
target_compile_options(gapsim-faults PRIVATE -g)

add_library(gapsim_stepping_clock MODULE stepping_clock.c)
