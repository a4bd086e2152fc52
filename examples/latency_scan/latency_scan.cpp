// Prints a trace's predicted seconds on a platform, at three latencies.

#include <iostream>

#include "sim/base/files.hpp"
#include "sim/convert/convert.hpp"
#include "sim/engine/scenario.hpp"
#include "sim/platform/platform_file.hpp"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: latency_scan PLATFORM TRACE\n";
    return 2;
  }
  try {
    gapsim::use_installation(GAPSIM_PREFIX);
    const gapsim::OpenedTrace opened = gapsim::open_trace(argv[2]);
    for (const std::string latency : {"1us", "10us", "100us"}) {
      const gapsim::Scenario scenario{*opened.trace,
                                      gapsim::load_platform(argv[1], {"network.L=" + latency})};
      std::cout << latency << ' ' << gapsim::to_seconds(scenario.replay().time) << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
