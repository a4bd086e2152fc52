#pragma once

#include <utility>

#include "sim/platform/platform_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/workspace.hpp"
#include "tests/validation/stage/stage.hpp"

namespace gapsim::test {

/// 100 kB take 100 us on the wire.
constexpr std::string_view staged_machine =
    "nodes: {count: 64, cores: 1}\n"
    "network: {L: 5us, o: 1us, g: 1us, G: 1ns/B, eager_limit: 128KiB, send_buffer: 16MiB}\n";
constexpr Bytes block = 100'001_B;

/// Each rank does `step` so many times.
template <class Step>
Program repeat(Rank ranks, int times, Step step) {
  Program program{ranks};
  for (Rank rank = 0; rank < ranks; ++rank) {
    for (int time = 0; time < times; ++time) {
      step(program[rank], rank, time);
    }
  }
  return program;
}

inline Program ring(Rank ranks = 4, int times = 80) {
  return repeat(ranks, times, [&](RankScript& script, Rank rank, int) {
    script.compute(20us).sendrecv((rank + 1) % ranks, (rank + ranks - 1) % ranks, block);
  });
}

/// Writes `name`, the program as it would run on the machine with `reality` set.
inline std::filesystem::path stage(const Workspace& here, const std::string& name,
                                   const Program& program,
                                   const std::vector<std::string>& reality = {},
                                   const Mishaps& mishaps = {}) {
  program.write(here / (name + ".plan"));
  stage_run(Trace{here / (name + ".plan")}, parse_platform(staged_machine, reality), here / name,
            mishaps);
  return here / name;
}

/// Rank 2 loses 2 ms in the call that it leaves first after 4 ms.
inline Mishaps one_stall() {
  return {.delay = [done = false](Rank rank, const Call&, Duration end) mutable {
    return rank == 2 && end > 4ms && !std::exchange(done, true) ? Duration{2ms} : Duration{};
  }};
}

}  // namespace gapsim::test
