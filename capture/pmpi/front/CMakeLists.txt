add_library(gapsim_capture SHARED entries.cpp loader.cpp)
add_dependencies(gapsim_capture gapsim_described_calls)
target_include_directories(gapsim_capture PRIVATE ${GAPSIM_ROOT} ${described})
# It is loaded into every process of the job, so it needs the C library alone.
target_compile_options(gapsim_capture PRIVATE -fno-exceptions)
target_link_options(gapsim_capture PRIVATE LINKER:--as-needed)
target_link_libraries(gapsim_capture PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS gapsim_capture DESTINATION lib)
