# The only code that sees SimGrid: a module for zones and flows, and a program for XML files.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid)

add_library(gapsim_simgrid_routes OBJECT routes.cpp)
target_link_libraries(gapsim_simgrid_routes PUBLIC gapsim_base PkgConfig::SimGrid)

add_library(gapsim_simgrid MODULE engine.cpp flows.cpp zones.cpp)
add_executable(gapsim_simgrid_xml xml_server.cpp)
set_target_properties(gapsim_simgrid PROPERTIES PREFIX "" OUTPUT_NAME simgrid)
set_target_properties(gapsim_simgrid_xml PROPERTIES OUTPUT_NAME simgrid-xml)

foreach(part gapsim_simgrid gapsim_simgrid_xml)
  target_link_libraries(${part} PRIVATE gapsim_simgrid_routes)
  set_target_properties(${part} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gapsim
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gapsim)
  install(TARGETS ${part} DESTINATION lib/gapsim)
  add_dependencies(gapsim_platform ${part})
endforeach()
