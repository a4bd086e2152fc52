gapsim_library(platform gapsim_base yaml-cpp Boost::headers ${CMAKE_DL_LIBS})

file(GLOB topologies CONFIGURE_DEPENDS topologies/*.cpp)
target_sources(gapsim_platform PRIVATE ${topologies})

add_subdirectory(simgrid)

install(DIRECTORY ${GAPSIM_ROOT}/platforms DESTINATION ${CMAKE_INSTALL_DATADIR}/gapsim)
