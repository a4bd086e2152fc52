gapsim_library(platform gapsim_base yaml-cpp)
