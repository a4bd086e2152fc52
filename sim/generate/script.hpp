#pragma once

#include <array>
#include <random>
#include <vector>

#include "sim/generate/generate.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim::workloads {

/// A random number that depends only on its arguments, so that ranks agree without talking.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  // The output function of SplitMix64.
  std::uint64_t bits = seed + (value + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

/// Lets a workload be written like an MPI program.
class Script {
 public:
  Script(TraceWriter& writer, const WorkloadSettings& settings);

  void init(Rank rank);
  void finalize();

  /// One piece of computation, with its noise, ahead of the next call.
  void compute();
  void send(Rank to, int tag, Bytes size);
  void recv(Rank from, int tag, Bytes size);
  void isend(Rank to, int tag, Bytes size);
  void irecv(Rank from, int tag, Bytes size);
  void waitall();
  /// On the world. The root, if there is one, is rank 0.
  void collective(Operation operation, Bytes size, std::span<const std::int64_t> values = {});

  [[nodiscard]] std::uint64_t records() const { return records_; }

 private:
  void append(const Call& call);
  void transfer(std::uint16_t function, Operation operation, Rank peer, int tag, Bytes size,
                RequestSlot request);
  RequestSlot new_request();

  TraceWriter& writer_;
  const WorkloadSettings& settings_;
  std::uint16_t init_ = writer_.function("MPI_Init");
  std::uint16_t finalize_ = writer_.function("MPI_Finalize");
  std::uint16_t send_ = writer_.function("MPI_Send");
  std::uint16_t recv_ = writer_.function("MPI_Recv");
  std::uint16_t isend_ = writer_.function("MPI_Isend");
  std::uint16_t irecv_ = writer_.function("MPI_Irecv");
  std::uint16_t waitall_ = writer_.function("MPI_Waitall");
  std::array<std::uint16_t, static_cast<std::size_t>(Operation::exscan) + 1> collectives_{};
  std::minstd_rand random_;
  std::lognormal_distribution<double> slowdown_;
  Nanoseconds computed_{};
  std::vector<std::int64_t> pending_;
  std::uint64_t records_ = 0;
};

}  // namespace gapsim::workloads
