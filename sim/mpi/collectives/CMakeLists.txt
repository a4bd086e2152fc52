gapsim_library(collectives gapsim_platform)

file(GLOB algorithms CONFIGURE_DEPENDS */*.cpp)
target_sources(gapsim_collectives PRIVATE ${algorithms})
# The files are so small that their headers would take most of the time.
gapsim_as_one_unit(gapsim_collectives)
