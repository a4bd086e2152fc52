#include "sim/convert/liballprof_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/trace/operation_names.hpp"

namespace gapsim::formats::liballprof {
namespace {

class Parser {
 public:
  Parser(const Line& line, const Context& context) : line_{line}, context_{context} {}

  ParsedCall parse(Operation operation) {
    call_ = {.operation = operation, .communicator = context_.communicator->id};
    if (is_collective(operation)) {
      collective();
    } else {
      message();
    }
    return {call_, std::move(values_)};
  }

 private:
  [[nodiscard]] Rank size() const {
    return std::max(static_cast<Rank>(context_.communicator->members.size()), 1);
  }

  [[nodiscard]] Rank member(std::size_t at) const {
    const std::int64_t position = line_.integer(at);
    if (position < 0 || position >= size()) {
      line_.fail(fmt::format("a communicator of {} has no rank {}", size(), position));
    }
    return size() == 1 ? context_.rank : context_.communicator->members[position];
  }

  [[nodiscard]] Rank peer(std::size_t at, bool receives) const {
    const std::int64_t position = line_.integer(at);
    if (position != -1 && position != -2) {
      return member(at);
    }
    return receives && position == (context_.mpich ? -2 : -1) ? any_rank : no_rank;
  }

  [[nodiscard]] std::int32_t tag(std::size_t at, bool receives) const {
    const std::int64_t value = line_.integer(at);
    if (value < (receives ? any_tag : 0) || value > INT32_MAX) {
      line_.fail(fmt::format("{} cannot be a tag", value));
    }
    return static_cast<std::int32_t>(value);
  }

  void buffer(std::size_t count_at) {
    call_.bytes = line_.bytes(count_at, count_at + 1);
    elements(count_at + 1);
  }

  void elements(std::size_t type_at) {
    call_.element_size = std::max<std::uint64_t>(line_.element_size(type_at), 1);
  }

  void message() {
    const bool receives = call_.operation == Operation::receive;
    call_.bytes = line_.bytes(1, 2);
    call_.peer = peer(3, receives);
    call_.tag = tag(4, receives);
    if (line_.function() == "MPI_Sendrecv") {
      values_ = {peer(8, true), tag(9, true), static_cast<std::int64_t>(line_.bytes(6, 7))};
    } else if (call_.operation == Operation::sendrecv) {
      values_ = {peer(5, true), tag(6, true), static_cast<std::int64_t>(call_.bytes)};
    }
  }

  /// With MPI_IN_PLACE one side's count means nothing, so each size comes from the other side.
  void collective() {
    if (is_rooted(call_.operation)) {
      call_.peer = member(line_.arguments() - 2);
    }
    const bool root = call_.peer == context_.rank;
    switch (call_.operation) {
      case Operation::bcast:
        return buffer(1);
      case Operation::gather:
        return buffer(root ? 4 : 1);
      case Operation::scatter:
        return buffer(root ? 1 : 4);
      case Operation::allgather:
      case Operation::alltoall:
        return buffer(4);
      case Operation::gatherv:
        return root ? listed(5, line_.arguments() - 3) : buffer(1);
      case Operation::scatterv:
        return root ? listed(2, line_.arguments() - 6) : buffer(line_.arguments() - 4);
      case Operation::allgatherv:
        return listed(5, line_.arguments() - 2);
      case Operation::alltoallv:
        return all_blocks();
      case Operation::reduce_scatter:
        values_ = line_.blocks(3, 4, size());
        return elements(4);
      case Operation::agree:
        call_.bytes = line_.function() == "MPI_Comm_split" ? 8_B : 0_B;
        return;
      case Operation::barrier:
        return;
      default:
        return buffer(2);
    }
  }

  void listed(std::size_t list_at, std::size_t type_at) {
    values_ = line_.blocks(list_at, type_at, size());
    call_.bytes = static_cast<Bytes>(values_[line_.communicator(line_.arguments() - 1).position]);
    elements(type_at);
  }

  void all_blocks() {
    const std::size_t half = (line_.arguments() - 1) / 2;
    values_ = line_.blocks(2, half - 1, size());
    const std::vector<std::int64_t> received = line_.blocks(half + 2, 2 * half - 1, size());
    values_.insert(values_.end(), received.begin(), received.end());
  }

  const Line& line_;
  const Context& context_;
  Call call_;
  std::vector<std::int64_t> values_;
};

}  // namespace

ParsedCall parse_arguments(Operation operation, const Line& line, const Context& context) {
  return Parser{line, context}.parse(operation);
}

}  // namespace gapsim::formats::liballprof
