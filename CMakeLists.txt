cmake_minimum_required(VERSION 3.25)
project(gapsim VERSION 0.1.0 LANGUAGES C CXX)

option(GAPSIM_TESTS "Build the tests and benchmarks" ON)

include(cmake/Settings.cmake)

find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost REQUIRED)

add_subdirectory(sim)
add_subdirectory(capture)
add_subdirectory(validation)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(GAPSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
