add_library(gapsim_stage STATIC stage.cpp)
target_link_libraries(gapsim_stage PUBLIC gapsim_engine)
target_compile_options(gapsim_stage PRIVATE -O1)

add_executable(stage_run main.cpp)
target_link_libraries(stage_run PRIVATE gapsim_stage)
set_target_properties(stage_run PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
