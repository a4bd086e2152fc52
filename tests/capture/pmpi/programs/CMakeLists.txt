# Each installed MPI builds the programs with its own compilers, into build/tests/FAMILY.
add_library(skewed_clock MODULE skewed_clock.c)
set_target_properties(skewed_clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)

set(cases cases.c groups.c mishaps.c point_to_point.c random_program.c)
set(programs "")

function(mpi_program output compiler sources)
  add_custom_command(OUTPUT ${output}
    COMMAND ${compiler} ${ARGN} ${sources} -o ${output}
    DEPENDS ${sources} cases.h
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(programs ${programs} ${output} PARENT_SCOPE)
endfunction()

foreach(family openmpi mpich)
  set(folder ${CMAKE_BINARY_DIR}/tests/${family})
  file(MAKE_DIRECTORY ${folder})
  find_program(GAPSIM_${family}_CC mpicc.${family})
  find_program(GAPSIM_${family}_FC mpif90.${family})
  find_program(GAPSIM_GFORTRAN gfortran)
  if(GAPSIM_${family}_CC)
    mpi_program(${folder}/cases ${GAPSIM_${family}_CC} "${cases}" -pthread -Wno-stringop-overflow)
  endif()
  if(GAPSIM_${family}_FC AND GAPSIM_GFORTRAN)
    foreach(binding header module f08)
      mpi_program(${folder}/ring_${binding} ${GAPSIM_${family}_FC} ring.F90 -DBINDING_${binding})
    endforeach()
  endif()
endforeach()

add_custom_target(capture_test_programs DEPENDS ${programs})
add_dependencies(capture_test_programs skewed_clock gapsim gapsim_capture)
