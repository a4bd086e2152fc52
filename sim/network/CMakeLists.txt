gapsim_library(network gapsim_platform Boost::headers)

file(GLOB tcp CONFIGURE_DEPENDS tcp/*.cpp)
target_sources(gapsim_network PRIVATE ${tcp})
