#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "sim/trace/summary.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {

struct Record {
  std::string name;
  std::string text;  ///< The name and the arguments, as `gapsim dump` shows them.
  Call call;         ///< Without its values.
  std::vector<std::int64_t> values;
  Nanoseconds compute{};
  Nanoseconds start{};
  Nanoseconds end{};
};

struct Traffic {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;

  friend bool operator==(const Traffic&, const Traffic&) = default;
};
std::ostream& operator<<(std::ostream& out, const Traffic& traffic);

/// By source and destination.
using TrafficMatrix = std::map<std::pair<Rank, Rank>, Traffic>;

/// A test that records real MPI programs into the directory "trace" of its workspace.
class Job : public testing::Test, public Workspace {
 protected:
  void SetUp() override;
  /// "openmpi" or "mpich".
  [[nodiscard]] virtual std::string family() const { return "openmpi"; }

  /// A launcher that copes with more ranks than cores.
  [[nodiscard]] std::string mpirun(int ranks) const;
  /// The path of a program from the folder "programs"; it may be followed by arguments.
  [[nodiscard]] std::string program(const std::string& name) const;
  /// Replaces the trace with that of a command.
  Transcript capture(const std::string& command) const;
  /// Captures a case of the program "cases", which must succeed.
  Transcript capture_case(int ranks, const std::string& name) const;

  [[nodiscard]] Trace trace() const { return Trace{*this / "trace"}; }
  [[nodiscard]] std::vector<Record> records(Rank rank) const;
  /// Texts of the records but for the first and last, polls and flushes. Communicators other than
  /// the predefined ones read "comm=new", and recorded times "ns".
  [[nodiscard]] std::vector<std::string> calls(Rank rank) const;
  /// Over all ranks, by name.
  [[nodiscard]] std::map<std::string, std::uint64_t> call_counts() const;
  [[nodiscard]] TrafficMatrix traffic() const;

  /// Runs `gapsim simulate --json` on a plain platform, whose values `options` may set.
  Transcript simulate(const std::string& options = "") const;
  [[nodiscard]] double predicted_seconds(const std::string& options = "") const;
  /// On all three network models, with nothing unmodelled.
  void expect_replays() const;
};

/// The same under each MPI.
class EveryMpi : public Job, public testing::WithParamInterface<std::string> {
 protected:
  [[nodiscard]] std::string family() const override { return GetParam(); }
};

}  // namespace gapsim::test
