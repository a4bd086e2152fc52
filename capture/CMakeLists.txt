# What runs under real MPI. `cmake -S capture` builds it alone, with a compiler, MPI and zstd.
cmake_minimum_required(VERSION 3.18)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(gapsim_capture LANGUAGES C CXX)
  include(../cmake/Settings.cmake)
  add_subdirectory(../sim/trace/format trace_format)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_subdirectory(pmpi)
add_subdirectory(sweep)
add_subdirectory(benchmark)

if(TARGET gapsim_base)
  add_subdirectory(launch)
endif()
