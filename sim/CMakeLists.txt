add_subdirectory(base)
add_subdirectory(trace)
add_subdirectory(platform)
add_subdirectory(generate)
