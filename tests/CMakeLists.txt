find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is not what is measured, and compiles several times faster unoptimised.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")

add_subdirectory(support)

# gapsim_tests(FOLDER LIBRARY...) makes the program test_FOLDER from the folder's sources.
function(gapsim_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE "/" "_" name test_${folder})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE gapsim_test_support GTest::gmock_main ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

gapsim_tests(sim/base gapsim_base)
gapsim_tests(sim/platform gapsim_platform)
gapsim_tests(sim/trace gapsim_trace nlohmann_json::nlohmann_json)
gapsim_tests(sim/generate gapsim_generate)
gapsim_tests(sim/convert gapsim_convert gapsim_generate)
add_subdirectory(fuzz)
gapsim_tests(product gapsim_fuzz_targets)
gapsim_tests(capture/sweep)
gapsim_tests(sim/mpi/collectives gapsim_collectives)
add_subdirectory(sim/mpi/collectives/observer)

add_subdirectory(capture/pmpi/programs)
gapsim_tests(capture/pmpi gapsim_trace)
add_dependencies(test_capture_pmpi capture_test_programs)
gapsim_tests(sim/engine gapsim_engine gapsim_generate)

gapsim_tests(sim/fit gapsim_report)
gapsim_tests(capture/benchmark gapsim_platform)
gapsim_tests(validation/campaign nlohmann_json::nlohmann_json)
gapsim_tests(cli)

add_subdirectory(validation/stage)
gapsim_tests(validation/findings gapsim_findings gapsim_generate gapsim_stage)
gapsim_tests(validation/report gapsim_stage nlohmann_json::nlohmann_json)
add_dependencies(test_validation_report stage_run)
gapsim_tests(sim/analysis gapsim_analysis nlohmann_json::nlohmann_json)

# A test builds the example against an installation. This keeps it under the warnings and the linter.
add_library(example_latency_scan OBJECT ../examples/latency_scan/latency_scan.cpp)
target_compile_definitions(example_latency_scan PRIVATE GAPSIM_PREFIX="${PROJECT_BINARY_DIR}")
target_link_libraries(example_latency_scan PRIVATE gapsim_convert)
