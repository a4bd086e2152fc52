gapsim_library(engine gapsim_mpi Boost::headers)
