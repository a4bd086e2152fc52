find_package(Threads REQUIRED)

gapsim_library(engine gapsim_mpi Boost::headers Threads::Threads)
