# Every build compiles the targets, and a test runs them. The preset "fuzz" links them to libFuzzer.
add_library(gapsim_fuzz_targets OBJECT targets.cpp)
target_link_libraries(gapsim_fuzz_targets PUBLIC gapsim_convert gapsim_fit)

add_library(gapsim_fuzz_entry OBJECT entry.cpp)
target_link_libraries(gapsim_fuzz_entry PUBLIC gapsim_base)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(gapsim-fuzz)
  target_link_libraries(gapsim-fuzz PRIVATE gapsim_fuzz_entry gapsim_fuzz_targets)
  target_link_options(gapsim-fuzz PRIVATE -fsanitize=fuzzer)
endif()
