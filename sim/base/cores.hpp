#pragma once

#include <sched.h>

namespace gapsim {

/// A batch system or a launcher often leaves a process fewer than the machine has.
inline int allowed_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace gapsim
