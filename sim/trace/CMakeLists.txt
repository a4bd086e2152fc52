add_subdirectory(format)
gapsim_library(trace gapsim_base gapsim_trace_format yaml-cpp)
# Checking a block's columns needs vector instructions, which -O2 does not use for such loops.
set_source_files_properties(cursor.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
