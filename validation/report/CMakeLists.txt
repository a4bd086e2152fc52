gapsim_library(report gapsim_analysis gapsim_findings gapsim_fit nlohmann_json::nlohmann_json)

# A report is one file that works offline, so its style and scripts are compiled in.
foreach(asset page.css plot.js heat_map.js timeline.js)
  file(READ ${asset} text)
  file(CONFIGURE OUTPUT ${asset}.inc CONTENT "R\"asset(@text@)asset\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
endforeach()
target_include_directories(gapsim_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
