find_package(Threads REQUIRED)

gapsim_library(analysis gapsim_engine gapsim_generate Boost::headers Threads::Threads)
# Every file needs the engine's headers, which take longer to compile than the files do.
gapsim_as_one_unit(gapsim_analysis)
