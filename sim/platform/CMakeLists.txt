gapsim_library(platform gapsim_base yaml-cpp)

file(GLOB topologies CONFIGURE_DEPENDS topologies/*.cpp)
target_sources(gapsim_platform PRIVATE ${topologies})
