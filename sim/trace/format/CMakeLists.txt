# The capture library links this on clusters, so it needs nothing but zstd.
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
gapsim_library(trace_format ${ZSTD_LIBRARY})
target_include_directories(gapsim_trace_format SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
