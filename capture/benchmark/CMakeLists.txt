# gapsim-benchmark uses the default MPI library. Under another library's launcher it hands over to
# gapsim-benchmark-LIBRARY.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(gapsim_benchmark name library)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${GAPSIM_ROOT})
  target_compile_definitions(${name} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name})
endfunction()

gapsim_benchmark(gapsim-benchmark MPI::MPI_CXX)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  if(MPI_CXX_LIBRARIES MATCHES "mpich")
    set(other openmpi ompi-c)
  else()
    set(other mpich mpich)
  endif()
  list(POP_FRONT other name module)
  pkg_check_modules(other_mpi QUIET IMPORTED_TARGET ${module})
  if(other_mpi_FOUND)
    gapsim_benchmark(gapsim-benchmark-${name} PkgConfig::other_mpi)
    add_dependencies(gapsim-benchmark gapsim-benchmark-${name})
  endif()
endif()
