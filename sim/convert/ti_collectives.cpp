#include "sim/convert/ti_collectives.hpp"

#include "sim/trace/operation_names.hpp"

namespace gapsim::formats::ti {
namespace {

class Parser {
 public:
  Parser(Operation operation, Line& line, Rank self, std::vector<std::int64_t>& values)
      : line_{line}, self_{self}, values_{values} {
    call_.operation = operation;
    values_.clear();
  }

  ParsedCollective parse() {
    switch (call_.operation) {
      case Operation::barrier:
        line_.expect(0, 0, "");
        break;
      case Operation::bcast:
        line_.expect(1, 3, "COUNT [ROOT [TYPE]]");
        call_.peer = line_.root(1);
        set_size(0, 2);
        break;
      case Operation::reduce:
        line_.expect(2, 4, "COUNT FLOPS [ROOT [TYPE]]");
        call_.peer = line_.root(2);
        set_size(0, 3);
        set_flops(1);
        break;
      case Operation::gather:
      case Operation::scatter:
        rooted_blocks();
        break;
      case Operation::allgather:
      case Operation::alltoall:
        equal_blocks();
        break;
      case Operation::gatherv:
        line_.expect(ranks_ + 1, ranks_ + 4, "SENDCOUNT RECVCOUNT-A-RANK... [ROOT [TYPE [TYPE]]]");
        rooted_list(0, ranks_ + 2, 1, ranks_ + 3);
        break;
      case Operation::scatterv:
        line_.expect(ranks_ + 1, ranks_ + 4, "SENDCOUNT-A-RANK... RECVCOUNT [ROOT [TYPE [TYPE]]]");
        rooted_list(ranks_, ranks_ + 3, 0, ranks_ + 2);
        break;
      case Operation::allgatherv:
        allgatherv();
        break;
      case Operation::alltoallv:
        line_.expect(2 * ranks_ + 2, 2 * ranks_ + 4,
                     "TOTAL SENDCOUNT-A-RANK... TOTAL RECVCOUNT-A-RANK... [TYPE [TYPE]]");
        add_list(1, 2 * ranks_ + 2);
        add_list(ranks_ + 2, 2 * ranks_ + 3);
        break;
      case Operation::reduce_scatter:
        line_.expect(ranks_ + 1, ranks_ + 2, "RECVCOUNT-A-RANK... FLOPS [TYPE]");
        add_list(0, ranks_ + 1);
        set_flops(ranks_);
        break;
      default:
        line_.expect(2, 3, "COUNT FLOPS [TYPE]");
        set_size(0, 2);
        set_flops(1);
    }
    call_.values = values_;
    return {call_, flops_};
  }

 private:
  void set_element(std::size_t type_at) {
    call_.element_size = std::max<std::uint64_t>(line_.element_size(type_at).value_or(1), 1);
  }

  void set_size(std::size_t count_at, std::size_t type_at) {
    call_.bytes = line_.bytes(count_at, type_at);
    set_element(type_at);
  }

  void set_flops(std::size_t at) { flops_ = line_.amount(at, max_interval.count()); }

  void add_list(std::size_t first, std::size_t type_at) {
    for (std::size_t at = first; at < first + ranks_; ++at) {
      values_.push_back(static_cast<std::int64_t>(count(line_.bytes(at, type_at))));
    }
    set_element(type_at);
  }

  /// MPI_IN_PLACE leaves one side without a count or a type; the other side then gives the block.
  void set_block(std::size_t preferred, std::size_t first_type) {
    const bool usable = line_.number(preferred) > 0 && line_.element_size(first_type + preferred);
    const std::size_t side = usable ? preferred : 1 - preferred;
    set_size(side, first_type + side);
  }

  void equal_blocks() {
    line_.expect(2, 4, "SENDCOUNT RECVCOUNT [TYPE [TYPE]]");
    // SimGrid's tracer leaves out a receive count of zero.
    if (line_.size() == 3 && line_.number(0) == 0) {
      line_.insert(1, "0");
    }
    set_block(line_.size() == 4 ? 1 : 0, 2);
  }

  void rooted_blocks() {
    line_.expect(2, 5, "SENDCOUNT RECVCOUNT [ROOT [TYPE [TYPE]]]");
    if (line_.size() == 4 && lacks_receive_count()) {
      line_.insert(1, "0");
    }
    call_.peer = line_.root(2);
    const bool gathers = call_.operation == Operation::gather;
    if (call_.peer == self_) {
      set_block(gathers && line_.size() == 5 ? 1 : 0, 3);
    } else if (gathers) {
      set_size(0, 3);
    } else {
      set_size(1, line_.size() == 4 ? 3 : 4);
    }
  }

  /// Four arguments are SENDCOUNT RECVCOUNT ROOT TYPE, or else SENDCOUNT ROOT TYPE TYPE from
  /// SimGrid's tracer, which leaves out a receive count of zero.
  [[nodiscard]] bool lacks_receive_count() const {
    const double sent = line_.number(0);
    const double second = line_.number(1);
    const std::int32_t third = line_.integer(2);
    const bool receives_nothing = (call_.operation == Operation::gather) != (second == self_);
    const bool as_traced = second < line_.ranks() && (sent == 0 || receives_nothing);
    const bool as_typed = sent == second && third >= 0 && third < line_.ranks();
    const bool agree = second == third && (sent == 0 || third == line_.integer(3));
    if (as_traced && as_typed && !agree && sent > 0) {
      line_.fail(
          "the second number may be the receive count, or the root after a count of zero "
          "that SimGrid left out",
          "write all five arguments: SENDCOUNT RECVCOUNT ROOT TYPE TYPE");
    }
    return as_traced;
  }

  void rooted_list(std::size_t own_at, std::size_t own_type, std::size_t list_at,
                   std::size_t list_type) {
    call_.peer = line_.root(ranks_ + 1);
    if (call_.peer == self_) {
      add_list(list_at, list_type);
      call_.bytes = static_cast<Bytes>(values_[self_]);
    } else {
      set_size(own_at, own_type);
    }
  }

  void allgatherv() {
    line_.expect(ranks_ + 1, 2 * ranks_ + 3,
                 "SENDCOUNT RECVCOUNT-A-RANK... [TYPE TYPE] [DISPLACEMENT-A-RANK...]");
    const std::size_t extra = line_.size() - ranks_ - 1;
    const bool only_displacements = extra == ranks_ && extra > 2;
    if (extra > 2 && !only_displacements) {
      line_.expect(2 * ranks_ + 3, 2 * ranks_ + 3,
                   "SENDCOUNT RECVCOUNT-A-RANK... TYPE TYPE DISPLACEMENT-A-RANK...");
    }
    add_list(1, only_displacements ? line_.size() : ranks_ + 2);
    call_.bytes = static_cast<Bytes>(values_[self_]);
  }

  Line& line_;
  Rank self_;
  std::size_t ranks_ = static_cast<std::size_t>(line_.ranks());
  std::vector<std::int64_t>& values_;
  Call call_;
  double flops_ = 0;
};

}  // namespace

std::string_view action_of(Operation collective) {
  const bool scatters =
      collective == Operation::reduce_scatter || collective == Operation::reduce_scatter_block;
  return scatters ? "reducescatter" : operation_name(collective);
}

ParsedCollective parse_collective(Operation operation, Line& line, Rank self,
                                  std::vector<std::int64_t>& values) {
  return Parser{operation, line, self, values}.parse();
}

}  // namespace gapsim::formats::ti
