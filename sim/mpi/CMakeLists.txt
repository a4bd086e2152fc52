add_subdirectory(collectives)
gapsim_library(mpi gapsim_collectives gapsim_network gapsim_trace)
# As one unit, so that the path of a common call is inlined across the files that define it.
set_target_properties(gapsim_mpi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
