# The library's installation, and the Debian package. Programs are installed where they are made.
include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY GAPSIM_LIBRARIES)
foreach(library ${libraries})
  get_target_property(folder ${library} SOURCE_DIR)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${GAPSIM_ROOT})
  if(folder MATCHES "^sim/")
    string(REPLACE "gapsim_" "" name ${library})
    set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${library} EXPORT gapsim
      ARCHIVE DESTINATION lib/gapsim
      INCLUDES DESTINATION include/gapsim)
  endif()
endforeach()
install(DIRECTORY sim DESTINATION include/gapsim
  FILES_MATCHING PATTERN *.hpp REGEX "/simgrid$|/collectives/[a-z_]+$" EXCLUDE)

install(EXPORT gapsim NAMESPACE gapsim:: FILE gapsim-targets.cmake DESTINATION lib/cmake/gapsim)
write_basic_package_version_file(gapsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/gapsim-config.cmake ${PROJECT_BINARY_DIR}/gapsim-config-version.cmake
  DESTINATION lib/cmake/gapsim)

install(DIRECTORY examples traces DESTINATION ${CMAKE_INSTALL_DATADIR}/gapsim)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gapsim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "trace-driven LogGP simulator of MPI programs")
set(CPACK_PACKAGE_DESCRIPTION
  "Records an MPI program, measures a machine, and predicts the run time on any other.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin | mpich")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "bash-completion, iproute2, libboost-dev, libfmt-dev, libopen-trace-format2-dev, libyaml-cpp-dev, libzstd-dev")
include(CPack)
