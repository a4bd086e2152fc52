// Writes SimGrid's time-independent text: a directory with one file a rank, and an index of them.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "sim/base/staged_output.hpp"
#include "sim/convert/lowering.hpp"
#include "sim/convert/text_output.hpp"
#include "sim/convert/ti_collectives.hpp"
#include "sim/convert/ti_requests.hpp"

namespace gapsim::formats {
namespace ti {
namespace {

/// SMPI's counts are ints, and its algorithms look at them as well as at sizes.
class Datatype {
 public:
  explicit Datatype(const Call& call) {
    const auto divides = [&](auto size) { return size % call.element_size == 0; };
    for (const int candidate : {smpi_double, 1, 3, 14}) {
      if (type_size(candidate) == call.element_size && divides(count(call.bytes)) &&
          std::ranges::all_of(call.values, divides)) {
        code_ = candidate;
      }
    }
  }

  [[nodiscard]] int code() const { return code_; }
  [[nodiscard]] std::uint64_t elements(Bytes size) const { return count(size) / *type_size(code_); }

  /// Each count with a blank before it.
  [[nodiscard]] std::string list(std::span<const std::int64_t> sizes) const {
    std::string text;
    for (const std::int64_t size : sizes) {
      text += " " + std::to_string(elements(static_cast<Bytes>(size)));
    }
    return text;
  }

  /// The sum of the counts, and then the list.
  [[nodiscard]] std::string total_and_list(std::span<const std::int64_t> sizes) const {
    Bytes total{};
    for (const std::int64_t size : sizes) {
      total += static_cast<Bytes>(size);
    }
    return fmt::format(" {}{}", elements(total), list(sizes));
  }

 private:
  int code_ = smpi_byte;
};

std::string arguments_of(const Call& call, Rank rank, Rank ranks) {
  const Datatype type{call};
  const std::uint64_t own = type.elements(call.bytes);
  const auto same_for_all = [&](Bytes size) {
    return type.list(std::vector(ranks, static_cast<std::int64_t>(count(size))));
  };
  const auto root_list = [&] {
    return call.peer == rank ? type.list(call.values) : same_for_all(0_B);
  };
  switch (call.operation) {
    case Operation::barrier:
      return "";
    case Operation::bcast:
      return fmt::format(" {} {} {}", own, call.peer, type.code());
    case Operation::reduce:
      return fmt::format(" {} 0 {} {}", own, call.peer, type.code());
    case Operation::gather:
    case Operation::scatter:
      return fmt::format(" {0} {0} {1} {2} {2}", own, call.peer, type.code());
    case Operation::allgather:
    case Operation::alltoall:
      return fmt::format(" {0} {0} {1} {1}", own, type.code());
    case Operation::gatherv:
      return fmt::format(" {0}{1} {2} {3} {3}", own, root_list(), call.peer, type.code());
    case Operation::scatterv:
      return fmt::format("{1} {0} {2} {3} {3}", own, root_list(), call.peer, type.code());
    case Operation::allgatherv:
      return fmt::format(" {0}{1} {2} {2}", own, type.list(call.values), type.code());
    case Operation::alltoallv:
      return fmt::format("{0}{1} {2} {2}", type.total_and_list(call.values.first(ranks)),
                         type.total_and_list(call.values.last(ranks)), type.code());
    case Operation::reduce_scatter:
      return fmt::format("{} 0 {}", type.list(call.values), type.code());
    case Operation::reduce_scatter_block:
      return fmt::format("{} 0 {}", same_for_all(call.bytes), type.code());
    default:
      return fmt::format(" {} 0 {}", own, type.code());
  }
}

class Writer : public MessageFormat {
 public:
  Writer(Rank ranks, Remarks& remarks) : ranks_{ranks}, remarks_{remarks} {}

  void begin_rank(Rank rank, TextFile& file) {
    rank_ = rank;
    file_ = &file;
    requests_ = {};
    envelopes_.clear();
  }

  void compute(Nanoseconds time) override { file_->print("{} compute {}\n", rank_, time.count()); }

  void sleep(Nanoseconds time) override { file_->print("{} sleep {}e-9\n", rank_, time.count()); }

  void transfer(const Transfer& transfer) override {
    const std::int32_t tag = transfer.tag == any_tag ? smpi_any_tag : transfer.tag;
    const bool any_source = transfer.peer == any_rank;
    // A negative count would make SMPI block in a probe, so an unknown size gets ample room.
    const bool unknown = !transfer.sends && transfer.bytes == max_message_size;
    file_->print("{} {}{} {} {} {} {}\n", rank_, transfer.request == blocking ? "" : "i",
                 transfer.sends ? "send" : "recv", any_source ? smpi_any_source : transfer.peer,
                 tag, unknown ? INT32_MAX : count(transfer.bytes), smpi_byte);
    if (transfer.request != blocking) {
      const Envelope envelope =
          transfer.sends
              ? Envelope{rank_, transfer.peer, tag}
              : Envelope{any_source ? smpi_any_source_in_wait : transfer.peer, rank_, tag};
      requests_.add(envelope, transfer.request);
      envelopes_[transfer.request] = envelope;
    }
  }

  void wait(std::span<const std::int64_t> requests) override {
    std::vector<Envelope> envelopes;
    for (const std::int64_t request : requests) {
      if (const auto found = envelopes_.extract(static_cast<RequestSlot>(request))) {
        envelopes.push_back(found.mapped());
      }
    }
    if (envelopes.size() > 1 && envelopes.size() == requests_.size()) {
      requests_ = {};
      return file_->print("{} waitall\n", rank_);
    }
    for (const Envelope& envelope : envelopes) {
      if (envelopes_.contains(*requests_.take_oldest(envelope))) {
        remarks_.count_call("waits take the oldest request with their peer and tag, not their own");
      }
      file_->print("{} wait {} {} {}\n", rank_, envelope.source, envelope.destination,
                   envelope.tag);
    }
  }

  bool collective(const Call& call) override {
    file_->print("{} {}{}\n", rank_, action_of(call.operation), arguments_of(call, rank_, ranks_));
    return true;
  }

  void begin_background() override {
    remarks_.count_call("non-blocking collectives now block where they start");
  }
  void end_background(RequestSlot /*request*/) override {}

 private:
  Rank ranks_;
  Remarks& remarks_;
  Rank rank_ = 0;
  TextFile* file_ = nullptr;
  Requests requests_;  ///< As SMPI will hold them.
  std::unordered_map<RequestSlot, Envelope> envelopes_;
};

}  // namespace
}  // namespace ti

void write_ti(const Trace& trace, const Job& job) {
  StagedOutput output{job.output, StagedOutput::Kind::directory};
  TextFile index{output.path() / "index.txt"};
  ti::Writer writer{trace.ranks(), job.remarks};
  Lowering lowering{trace, job, writer};
  if (!trace.counts_flops()) {
    job.remarks.say("each nanosecond of computation is written as a flop: replay on hosts of 1Gf");
  }
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    const std::string name = fmt::format("rank-{}.txt", rank);
    // SMPI would take a relative path from wherever it is started.
    index.print("{}\n", (output.target() / name).string());
    TextFile file{output.path() / name};
    file.print("{} init\n", rank);
    writer.begin_rank(rank, file);
    lowering.write_rank(rank);
    file.print("{} finalize\n", rank);
    file.close();
  }
  index.close();
  output.commit();
}

}  // namespace gapsim::formats
