# For find_package(gapsim). gapsim::gapsim is the whole library, and gapsim::FOLDER one part of sim/.
include(CMakeFindDependencyMacro)
find_dependency(Boost)
find_dependency(fmt)
find_dependency(Threads)
find_dependency(yaml-cpp)

if(NOT TARGET gapsim::gapsim)
  include(${CMAKE_CURRENT_LIST_DIR}/gapsim-targets.cmake)
  get_filename_component(gapsim_PREFIX ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
  target_compile_features(gapsim::base INTERFACE cxx_std_20)
  target_compile_definitions(gapsim::base INTERFACE GAPSIM_PREFIX="${gapsim_PREFIX}")

  add_library(gapsim::gapsim INTERFACE IMPORTED)
  get_directory_property(gapsim_PARTS IMPORTED_TARGETS)
  list(FILTER gapsim_PARTS INCLUDE REGEX "^gapsim::")
  list(REMOVE_ITEM gapsim_PARTS gapsim::gapsim)
  target_link_libraries(gapsim::gapsim INTERFACE ${gapsim_PARTS})
endif()
