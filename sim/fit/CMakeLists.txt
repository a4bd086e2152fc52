gapsim_library(fit gapsim_platform)
