gapsim_library(convert gapsim_trace)
