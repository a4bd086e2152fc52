// The CSV files of SimGrid's platform calibration: operation,bytes,start_s,duration_s.

#include <algorithm>

#include "sim/base/files.hpp"
#include "sim/fit/sample_text.hpp"

namespace gapsim::fit {
namespace {

namespace fs = std::filesystem;

void read_file(const fs::path& file, Experiment experiment, Scope scope, SampleSet& set) {
  std::optional<Sample> outward;
  const auto visit = [&](std::string_view line, const Location& where) {
    const Row row{line, ",", where};
    row.require(4, "operation,bytes,start,duration");
    Sample sample{scope, experiment, row.bytes(1), 1, 0, row.number(2), row.seconds(3)};
    // A send and the receive after it make one round trip.
    if (experiment == Experiment::round_trip && row.text(0) == "MPI_Send") {
      sample.experiment = Experiment::send;
      outward = sample;
    } else if (experiment == Experiment::round_trip) {
      if (!outward || outward->bytes != sample.bytes) {
        throw InputError{where, "this receive does not follow an MPI_Send of the same size",
                         "keep the rows in the order in which they were measured"};
      }
      sample.seconds += outward->seconds;
      outward.reset();
    }
    set.samples.push_back(sample);
  };
  for_each_line(read_text(file, "samples"), file.string(), visit);
}

}  // namespace

SampleSet read_simgrid_calibration(const fs::path& directory, Scope scope) {
  constexpr std::array<std::pair<std::string_view, Experiment>, 3> kinds{
      {{"PingPong.csv", Experiment::round_trip},
       {"Isend.csv", Experiment::isend},
       {"Recv.csv", Experiment::receive}}};
  std::vector<fs::path> files{fs::directory_iterator{directory}, {}};
  std::ranges::sort(files);
  SampleSet set{directory.string(), {{"tool", "SimGrid's calibration"}}};
  for (const fs::path& file : files) {
    for (const auto& [ending, experiment] : kinds) {
      if (file.filename().string().ends_with(ending)) {
        read_file(file, experiment, scope, set);
      }
    }
  }
  if (std::ranges::count(set.samples, Experiment::round_trip, &Sample::experiment) == 0) {
    throw InputError{{directory.string()},
                     "the directory has no round trips in a file named *PingPong.csv",
                     "name the output directory of SimGrid's calibration, or a file of samples"};
  }
  return set;
}

}  // namespace gapsim::fit
