# The part of a back end that is the same for every MPI.
find_package(Threads REQUIRED)
gapsim_library(capture_timeline gapsim_trace_format Threads::Threads ${CMAKE_DL_LIBS})
