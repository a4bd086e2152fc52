gapsim_library(test_support gapsim_trace GTest::gmock)
target_compile_definitions(gapsim_test_support PRIVATE
  GAPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GAPSIM_BUILD_DIR="${PROJECT_BINARY_DIR}")
