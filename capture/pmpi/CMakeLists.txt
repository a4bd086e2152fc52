# libgapsim_capture.so knows no MPI. At MPI_Init it loads the back end that was built for the
# program's MPI library.
set(described ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT calls.inc mpi-calls.md
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=${described} -P ${CMAKE_CURRENT_SOURCE_DIR}/describe.cmake
  DEPENDS calls.txt describe.cmake)
add_custom_target(gapsim_described_calls DEPENDS calls.inc mpi-calls.md)

add_subdirectory(front)
add_subdirectory(timeline)
add_subdirectory(back)
