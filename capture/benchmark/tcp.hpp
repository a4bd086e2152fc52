#pragma once

#include "capture/benchmark/log.hpp"

namespace gapsim::benchmark {

/// Logs the congestion control and segment size of the TCP connection that carried this rank's
/// messages to other nodes, if one did. To be called after they were sent.
void describe_tcp(Log& log);

}  // namespace gapsim::benchmark
