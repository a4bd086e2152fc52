find_package(Threads REQUIRED)

gapsim_library(analysis gapsim_engine gapsim_generate Boost::headers Threads::Threads)
# Every file needs the engine's headers, which take longer to compile than the files do.
set_target_properties(gapsim_analysis PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
