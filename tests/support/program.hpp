#pragma once

#include <string>
#include <vector>

#include "sim/trace/trace.hpp"

namespace gapsim::test {

/// One rank of a Program. Each method appends a call.
class RankScript {
 public:
  struct Record {
    std::string function;
    Call call;
    std::vector<std::int64_t> values;
    Nanoseconds compute{};
  };

  RankScript& call(std::string function, const Call& call, std::vector<std::int64_t> values = {});
  RankScript& compute(Nanoseconds time);

  RankScript& send(Rank to, Bytes size, int tag = 0, Flag flags = Flag::none);
  RankScript& isend(RequestSlot request, Rank to, Bytes size, int tag = 0);
  RankScript& recv(Rank from, int tag = 0);
  RankScript& irecv(RequestSlot request, Rank from, Bytes size, int tag = 0);
  RankScript& sendrecv(Rank to, Rank from, Bytes size);
  RankScript& wait(std::vector<std::int64_t> requests);

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::vector<Record> records_;
  Nanoseconds pending_compute_{};
};

/// An MPI program spelt out call by call, to be written as a trace.
class Program {
 public:
  explicit Program(Rank ranks) : ranks_(static_cast<std::size_t>(ranks)) {}

  RankScript& operator[](Rank rank) { return ranks_.at(static_cast<std::size_t>(rank)); }
  auto begin() { return ranks_.begin(); }
  auto end() { return ranks_.end(); }
  void note(Note note) { notes_.push_back(std::move(note)); }

  /// With a seed, the trace is a measured one whose calls took random times.
  void write(const std::filesystem::path& directory, unsigned duration_seed = 0) const;

 private:
  std::vector<RankScript> ranks_;
  std::vector<Note> notes_;
};

}  // namespace gapsim::test
