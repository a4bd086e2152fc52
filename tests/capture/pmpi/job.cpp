#include "tests/capture/pmpi/job.hpp"

#include <fmt/core.h>

#include "sim/trace/call_text.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim::test {
namespace {

/// Replaces the number after `key`.
std::string with_number_as(std::string text, const std::string& key, const std::string& word) {
  if (const std::size_t at = text.find(key); at != std::string::npos) {
    const std::size_t end = text.find_first_not_of("0123456789", at + key.size());
    if (end != at + key.size()) {
      text.replace(at, end - at, word);
    }
  }
  return text;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Capture, EveryMpi, testing::Values("openmpi", "mpich"),
                         [](const auto& test) { return test.param; });

std::ostream& operator<<(std::ostream& out, const Traffic& traffic) {
  return out << traffic.messages << " messages of " << traffic.bytes << " bytes";
}

void Job::SetUp() {
  if (!std::filesystem::exists(program("cases"))) {
    GTEST_SKIP() << "mpicc." << family() << " is not installed";
  }
}

std::string Job::mpirun(int ranks) const {
  // Open MPI would otherwise probe for network hardware, and linger after a rank has died.
  return fmt::format("mpirun.{} {}-np {} ", family(),
                     family() == "openmpi" ? "--oversubscribe --mca mpi_yield_when_idle 1 "
                                             "--mca mtl ^ofi,psm,psm2 --mca btl ^ofi,openib,uct "
                                             "--mca odls_base_sigkill_timeout 0 "
                                           : "",
                     ranks);
}

std::string Job::program(const std::string& name) const {
  return built_file("tests/" + family()).string() + "/" + name;
}

Transcript Job::capture(const std::string& command) const {
  return run("rm -rf trace && timeout 110 gapsim capture -o trace -- " + command);
}

Transcript Job::capture_case(int ranks, const std::string& name) const {
  Transcript transcript = capture(mpirun(ranks) + program("cases " + name));
  EXPECT_EQ(transcript.status, 0) << transcript.err;
  return transcript;
}

std::vector<Record> Job::records(Rank rank) const {
  const Trace opened = trace();
  std::vector<Record> all;
  MeasuredCursor cursor{opened, rank};
  while (const Call* call = cursor.next()) {
    const std::string& name = opened.name_of(*call);
    const std::string arguments = arguments_text(*call);
    all.push_back({name,
                   arguments.empty() ? name : fmt::format("{} {}", name, arguments),
                   *call,
                   {call->values.begin(), call->values.end()},
                   cursor.compute(),
                   cursor.start(),
                   cursor.end()});
    all.back().call.values = {};
  }
  return all;
}

std::vector<std::string> Job::calls(Rank rank) const {
  std::vector<std::string> texts;
  const std::vector<Record> all = records(rank);
  for (const Record& record : std::span{all}.subspan(1)) {
    const Operation operation = record.call.operation;
    if (operation != Operation::poll && operation != Operation::tracer &&
        record.name != "MPI_Finalize") {
      texts.push_back(
          with_number_as(with_number_as(record.text, " comm=", " comm=new"), " ns=", " ns"));
    }
  }
  return texts;
}

std::map<std::string, std::uint64_t> Job::call_counts() const {
  std::map<std::string, std::uint64_t> counts;
  for (const FunctionSummary& function : summarize(trace()).functions) {
    counts[function.name] = function.calls;
  }
  return counts;
}

TrafficMatrix Job::traffic() const {
  const Trace opened = trace();
  TrafficMatrix matrix;
  for (Rank rank = 0; rank < opened.ranks(); ++rank) {
    Cursor cursor{opened, rank};
    while (const Call* call = cursor.next()) {
      if ((call->operation == Operation::send || call->operation == Operation::sendrecv) &&
          call->peer != no_rank) {
        Traffic& pair = matrix[{rank, call->peer}];
        ++pair.messages;
        pair.bytes += count(call->bytes);
      }
    }
  }
  return matrix;
}

Transcript Job::simulate(const std::string& options) const {
  write("cluster.yaml",
        "nodes: {count: 8, cores: 1}\n"
        "network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}\n");
  return run("gapsim simulate --json --platform cluster.yaml trace " + options);
}

double Job::predicted_seconds(const std::string& options) const {
  const Transcript replay = simulate(options);
  EXPECT_EQ(replay.status, 0) << options << '\n' << replay.err;
  const std::size_t key = replay.out.find("\"predicted_seconds\"");
  return key == std::string::npos ? 0 : std::stod(replay.out.substr(replay.out.find(':', key) + 1));
}

void Job::expect_replays() const {
  for (const FunctionSummary& function : summarize(trace()).functions) {
    EXPECT_EQ(function.unmodelled_calls, 0) << function.name;
  }
  for (const std::string model : {"loggp", "links", "simgrid"}) {
    EXPECT_GT(predicted_seconds("--network " + model), 0) << model;
  }
}

}  // namespace gapsim::test
