gapsim_library(compare gapsim_engine)
