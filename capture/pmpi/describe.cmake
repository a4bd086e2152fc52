# Expands calls.txt into OUTPUT/calls.inc, a macro call for each function, and OUTPUT/mpi-calls.md.
# usage: cmake -D OUTPUT=DIRECTORY -P describe.cmake
cmake_minimum_required(VERSION 3.18)

set(code "")
set(number 0)
set(page "# MPI calls

Capture intercepts these functions, from C, C++, Fortran and Python. Any other function is local,
and its time counts as computation. The record is the operation that `gapsim dump` shows. A
non-blocking call starts its operation, and a wait completes it. A persistent call takes no time,
and `MPI_Start` starts its operation. † marks functions whose large-count forms (`_c`) are
intercepted too.

The build writes this page to `build/capture/pmpi/mpi-calls.md` from `capture/pmpi/calls.txt`.
")

# Appends the function `name` of the current row and form.
macro(add_function name large)
  set(parameters "")
  set(arguments "")
  foreach(index RANGE ${arity})
    if(index LESS arity)
      list(APPEND parameters "Word a${index}")
      list(APPEND arguments "a${index}")
    endif()
  endforeach()
  list(JOIN parameters ", " parameters)
  list(JOIN arguments ", " arguments)
  string(APPEND code "GAPSIM_C(${number}, ${name}, (${parameters}), (${arguments}))\n"
    "GAPSIM_DESCRIBE(${name}, ${arity}, ${form}, ${large}, ${handler}, ${position}, "
    "${operation}, ${flag})\n")
  math(EXPR number "${number} + 1")
endmacro()

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/calls.txt rows REGEX "^(## |[^#])")
foreach(row IN LISTS rows)
  if(row MATCHES "^## ")
    string(APPEND page "\n${row}\n\n| functions | record | in a replay |\n|---|---|---|\n")
    continue()
  endif()
  if(NOT row MATCHES "^([^|]+) \\| ([a-z_]+) ?([0-9]*) \\| ([a-z_]+) ?([a-z_]*) \\| (.+)$")
    message(FATAL_ERROR "calls.txt: cannot read the row '${row}'")
  endif()
  string(REPLACE " " ";" functions "${CMAKE_MATCH_1}")
  set(handler ${CMAKE_MATCH_2})
  set(position "${CMAKE_MATCH_3}")
  set(operation ${CMAKE_MATCH_4})
  set(flag "${CMAKE_MATCH_5}")
  set(meaning "${CMAKE_MATCH_6}")
  if(position STREQUAL "")
    set(position 0)
  endif()
  if(flag STREQUAL "")
    set(flag none)
  endif()

  set(forms blocking nonblocking persistent)
  set(names "")
  foreach(function form IN ZIP_LISTS functions forms)
    if(function MATCHES "^(.+)/([0-9]+)$")
      set(name MPI_${CMAKE_MATCH_1})
      set(arity ${CMAKE_MATCH_2})
      list(APPEND names "`${name}`")
      string(TOLOWER ${name} fortran_name)
      string(APPEND code "GAPSIM_FORTRAN(${fortran_name})\n")
      add_function(${name} false)
      if("c" IN_LIST functions)
        add_function(${name}_c true)
      endif()
    endif()
  endforeach()
  list(JOIN names ", " names)
  if("c" IN_LIST functions)
    string(APPEND names " †")
  endif()
  string(APPEND page "| ${names} | ${operation} | ${meaning} |\n")
endforeach()

set(defaults "")
set(cleanup "")
foreach(macro GAPSIM_C GAPSIM_FORTRAN GAPSIM_DESCRIBE)
  string(APPEND defaults "#ifndef ${macro}\n#define ${macro}(...)\n#endif\n")
  string(APPEND cleanup "#undef ${macro}\n")
endforeach()
file(WRITE ${OUTPUT}/calls.inc "${defaults}${code}${cleanup}")
file(WRITE ${OUTPUT}/mpi-calls.md "${page}")
