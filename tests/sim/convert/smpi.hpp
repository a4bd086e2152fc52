#pragma once

#include "tests/support/workspace.hpp"

namespace gapsim::test {

/// Runs smpirun on hosts of 1 Gflop/s between which s bytes take exactly 20 us + s ns, headers
/// included.
inline Transcript smpirun(const Workspace& work, const std::string& arguments) {
  work.write("cluster.xml", R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="10us"/>
</platform>
)");
  return work.run(
      "smpirun -platform cluster.xml --cfg=network/model:CM02 --cfg=network/crosstraffic:0 " +
      arguments);
}

}  // namespace gapsim::test
