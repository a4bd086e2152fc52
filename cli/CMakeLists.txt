find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gapsim ${sources})
target_compile_definitions(gapsim PRIVATE GAPSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(gapsim PRIVATE
  CLI11::CLI11
  nlohmann_json::nlohmann_json
  gapsim_analysis
  gapsim_base
  gapsim_convert
  gapsim_engine
  gapsim_findings
  gapsim_generate
  gapsim_launch
  gapsim_report
)

add_custom_command(TARGET gapsim POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink gapsim ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/simulate
  COMMAND gapsim completion > gapsim.bash)
install(TARGETS gapsim)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/simulate TYPE BIN)
foreach(name gapsim simulate)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gapsim.bash RENAME ${name}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
