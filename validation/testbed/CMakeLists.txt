configure_file(gapsim-testbed ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gapsim-testbed COPYONLY)
install(PROGRAMS gapsim-testbed TYPE BIN)
