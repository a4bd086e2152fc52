add_subdirectory(campaign/programs)
add_subdirectory(compare)
add_subdirectory(report)
add_subdirectory(testbed)
