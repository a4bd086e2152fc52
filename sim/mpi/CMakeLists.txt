add_subdirectory(collectives)
gapsim_library(mpi gapsim_collectives gapsim_network gapsim_trace)
# As one unit, so that the path of a common call is inlined across the files that define it.
gapsim_as_one_unit(gapsim_mpi)
