include(CheckCXXSymbolExists)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# A back end takes only headers from its MPI. Its functions come from the library that the program
# has loaded, so it never brings a second MPI into the process.
function(gapsim_back_end family)
  set(target gapsim_capture_${family})
  add_library(${target} MODULE ${sources})
  add_dependencies(${target} gapsim_described_calls)
  add_dependencies(gapsim_capture ${target})
  target_include_directories(${target} SYSTEM PRIVATE ${ARGN} ${described})
  target_compile_definitions(${target} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(${target} PRIVATE gapsim_capture_timeline)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gapsim)
  install(TARGETS ${target} DESTINATION lib/gapsim)
endfunction()

set(CMAKE_REQUIRED_INCLUDES ${MPI_CXX_INCLUDE_DIRS})
set(CMAKE_REQUIRED_DEFINITIONS -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
check_cxx_symbol_exists(OPEN_MPI mpi.h GAPSIM_MPI_IS_OPEN_MPI)
if(GAPSIM_MPI_IS_OPEN_MPI)
  gapsim_back_end(openmpi ${MPI_CXX_INCLUDE_DIRS})
  set(other mpich)
else()
  gapsim_back_end(mpich ${MPI_CXX_INCLUDE_DIRS})
  set(other openmpi)
endif()

# Distributions install both families side by side.
find_path(GAPSIM_${other}_INCLUDE_DIR mpi.h NO_DEFAULT_PATH
  PATHS /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/${other}
        /usr/include/${other}-${CMAKE_SYSTEM_PROCESSOR})
if(GAPSIM_${other}_INCLUDE_DIR)
  gapsim_back_end(${other} ${GAPSIM_${other}_INCLUDE_DIR})
endif()
