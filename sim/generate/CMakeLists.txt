gapsim_library(generate gapsim_trace)
