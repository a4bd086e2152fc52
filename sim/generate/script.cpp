#include "sim/generate/script.hpp"

#include <cmath>
#include <utility>

#include "sim/trace/operation_names.hpp"

namespace gapsim::workloads {

Script::Script(TraceWriter& writer, const WorkloadSettings& settings)
    : writer_{writer}, settings_{settings} {
  if (settings.noise > 0) {
    // Log-normal, as delays are never negative and have a long tail. Its mean is 1.
    const double variance = std::log1p(settings.noise * settings.noise);
    slowdown_ = std::lognormal_distribution<double>{-variance / 2, std::sqrt(variance)};
  }
}

void Script::init(Rank rank) {
  writer_.begin_rank(rank);
  random_.seed(mix(settings_.seed, static_cast<std::uint64_t>(rank)));
  slowdown_.reset();
  append({.function = init_});
}

void Script::finalize() { append({.function = finalize_}); }

void Script::compute() {
  computed_ += settings_.noise > 0
                   ? std::chrono::round<Nanoseconds>(settings_.compute * slowdown_(random_))
                   : settings_.compute;
}

void Script::send(Rank to, int tag, Bytes size) {
  transfer(send_, Operation::send, to, tag, size, blocking);
}

void Script::recv(Rank from, int tag, Bytes size) {
  transfer(recv_, Operation::receive, from, tag, size, blocking);
}

void Script::isend(Rank to, int tag, Bytes size) {
  transfer(isend_, Operation::send, to, tag, size, new_request());
}

void Script::irecv(Rank from, int tag, Bytes size) {
  transfer(irecv_, Operation::receive, from, tag, size, new_request());
}

void Script::waitall() {
  append({.function = waitall_, .operation = Operation::wait, .values = pending_});
  pending_.clear();
}

void Script::collective(Operation operation, Bytes size, std::span<const std::int64_t> values) {
  std::uint16_t& function = collectives_.at(static_cast<std::size_t>(operation));
  if (function == 0) {
    function = writer_.function(collective_function(operation));
  }
  append({.function = function,
          .operation = operation,
          .peer = is_rooted(operation) ? 0 : no_rank,
          .bytes = size,
          .element_size = count(settings_.size) % sizeof(double) == 0 ? sizeof(double) : 1,
          .values = values});
}

void Script::append(const Call& call) {
  writer_.append(call, std::min(std::exchange(computed_, {}), max_interval));
  ++records_;
}

void Script::transfer(std::uint16_t function, Operation operation, Rank peer, int tag, Bytes size,
                      RequestSlot request) {
  append({.function = function,
          .operation = operation,
          .peer = peer,
          .tag = tag,
          .request = request,
          .bytes = size});
}

RequestSlot Script::new_request() {
  return static_cast<RequestSlot>(pending_.emplace_back(std::ssize(pending_) + 1));
}

}  // namespace gapsim::workloads
