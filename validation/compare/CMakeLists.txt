find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)

gapsim_library(compare gapsim_engine PkgConfig::libdw Threads::Threads)
