add_subdirectory(format)
gapsim_library(trace gapsim_base gapsim_trace_format yaml-cpp)
