gapsim_library(collectives gapsim_platform)

file(GLOB algorithms CONFIGURE_DEPENDS */*.cpp)
target_sources(gapsim_collectives PRIVATE ${algorithms})
# The files are so small that their headers would take most of the time.
set_target_properties(gapsim_collectives PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
