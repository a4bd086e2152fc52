#include "tests/support/program.hpp"

#include <random>
#include <utility>

#include "sim/trace/trace_writer.hpp"

namespace gapsim::test {

RankScript& RankScript::call(std::string function, const Call& call,
                             std::vector<std::int64_t> values) {
  records_.push_back(
      {std::move(function), call, std::move(values), std::exchange(pending_compute_, {})});
  return *this;
}

RankScript& RankScript::compute(Nanoseconds time) {
  pending_compute_ += time;
  return *this;
}

RankScript& RankScript::send(Rank to, Bytes size, int tag, Flag flags) {
  return call(
      "MPI_Send",
      {.operation = Operation::send, .flags = flags, .peer = to, .tag = tag, .bytes = size});
}

RankScript& RankScript::isend(RequestSlot request, Rank to, Bytes size, int tag) {
  return call(
      "MPI_Isend",
      {.operation = Operation::send, .peer = to, .tag = tag, .request = request, .bytes = size});
}

RankScript& RankScript::recv(Rank from, int tag) {
  return call("MPI_Recv", {.operation = Operation::receive, .peer = from, .tag = tag});
}

RankScript& RankScript::irecv(RequestSlot request, Rank from, Bytes size, int tag) {
  return call("MPI_Irecv", {.operation = Operation::receive,
                            .peer = from,
                            .tag = tag,
                            .request = request,
                            .bytes = size});
}

RankScript& RankScript::sendrecv(Rank to, Rank from, Bytes size) {
  return call("MPI_Sendrecv", {.operation = Operation::sendrecv, .peer = to, .bytes = size},
              {from, 0, static_cast<std::int64_t>(count(size))});
}

RankScript& RankScript::wait(std::vector<std::int64_t> requests) {
  return call("MPI_Waitall", {.operation = Operation::wait}, std::move(requests));
}

void Program::write(const std::filesystem::path& directory, unsigned duration_seed) const {
  std::mt19937 random{duration_seed};
  TraceWriter writer{directory, static_cast<Rank>(ranks_.size())};
  for (Rank rank = 0; rank < std::ssize(ranks_); ++rank) {
    writer.begin_rank(rank, duration_seed == 0 ? std::nullopt : std::optional{0ns});
    for (const Note& note : rank == 0 ? notes_ : std::vector<Note>{}) {
      writer.note(note);
    }
    writer.append({.function = writer.function("MPI_Init")});
    RankScript script = ranks_[rank];
    for (const RankScript::Record& record : script.call("MPI_Finalize", {}).records()) {
      Call call = record.call;
      call.function = writer.function(record.function);
      call.values = record.values;
      writer.append(call, record.compute, Nanoseconds{random() % 1'000'000});
    }
  }
  writer.commit();
}

}  // namespace gapsim::test
