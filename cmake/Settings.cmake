# Shared by the whole project and by a build of capture/ alone.
include_guard(GLOBAL)
include(GNUInstallDirs)

get_filename_component(GAPSIM_ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# The build tree is laid out like an installation, so programs find their parts the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>")

# gapsim_library(NAME DEPENDENCY...) makes gapsim_NAME from the sources of the current folder.
function(gapsim_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(gapsim_${name} STATIC ${sources})
  target_include_directories(gapsim_${name} PUBLIC "$<BUILD_INTERFACE:${GAPSIM_ROOT}>")
  target_link_libraries(gapsim_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY GAPSIM_LIBRARIES gapsim_${name})
endfunction()

# Compiles all the sources of a target together.
function(gapsim_as_one_unit target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()
