gapsim_library(base fmt::fmt)
