// gapsim-benchmark [SECONDS]: the measuring half of `gapsim calibrate`.

#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "capture/benchmark/clock.hpp"
#include "capture/benchmark/node.hpp"
#include "capture/benchmark/survey.hpp"
#include "capture/benchmark/tcp.hpp"

namespace gapsim::benchmark {
namespace {

constexpr double default_seconds = 50;

/// Under another library's launcher each rank would believe itself alone, so this process becomes
/// the benchmark that was built for that library, if there is one.
void hand_over_to_launchers_build(char** arguments) {
  const char* library = std::getenv("GAPSIM_MPI");
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
    library = "openmpi";
  } else if (std::getenv("MPI_LOCALNRANKS") != nullptr) {
    library = "mpich";
  }
  if (library != nullptr) {
    const std::string other = std::filesystem::canonical("/proc/self/exe").string() + "-" + library;
    execv(other.c_str(), arguments);
  }
}

void survey_transport(Team& team, Log& log, fit::Scope scope, double end) {
  Survey survey{team, log, scope, end};
  find_protocol_switches(survey);
  probe_progress(survey);
  measure_trains(survey);
  measure_contention(survey);
  if (scope == fit::Scope::between_nodes) {
    describe_tcp(log);
  }
  measure_curves(survey);
}

void lead(const Layout& layout, double end) {
  Log log{end};
  Team team{layout};
  describe_setup(layout, log);
  log.flush();
  // A slow start shortens the measurement, but must leave some.
  end = std::max(end, now() + end / 2);
  if (layout.ranks > 1) {
    measure_node(log, std::min((end - now()) / 30, 0.5));
  }
  if (layout.ranks_per_node > 1) {
    const double share = layout.nodes > 1 ? 0.3 : 1.0;
    survey_transport(team, log, fit::Scope::within_node, now() + share * (end - now()));
  }
  if (layout.nodes > 1) {
    survey_transport(team, log, fit::Scope::between_nodes, end);
  }
  log.fact("finished_after_s", now());
  log.flush();
  team.dismiss();
}

}  // namespace
}  // namespace gapsim::benchmark

int main(int argc, char** argv) {
  using namespace gapsim::benchmark;
  hand_over_to_launchers_build(argv);
  const double seconds = argc > 1 ? std::atof(argv[1]) : default_seconds;
  if (argc > 2 || !(seconds > 0)) {
    std::fputs(
        "Usage: mpirun ... gapsim-benchmark [SECONDS] > samples\n"
        "Then:  gapsim calibrate --from samples -o cluster.yaml\n",
        stderr);
    return 2;
  }
  const double end = now() + seconds;
  MPI_Init(&argc, &argv);
  const Layout layout = find_layout();
  if (layout.rank == layout.leader) {
    lead(layout, end);
  } else {
    follow(layout);
  }
  MPI_Finalize();
}
