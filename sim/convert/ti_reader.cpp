// Reads SimGrid's time-independent text: lines of "rank action arguments".

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "sim/base/text.hpp"
#include "sim/convert/format.hpp"
#include "sim/convert/request_slots.hpp"
#include "sim/convert/ti_collectives.hpp"
#include "sim/convert/ti_requests.hpp"
#include "sim/convert/ti_sources.hpp"
#include "sim/trace/operation_names.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim::formats {
namespace ti {
namespace {

/// The text waits for a non-blocking collective by one of SMPI's own negative tags.
constexpr Envelope collective_envelope{no_rank, no_rank, no_rank};

class Reader {
 public:
  Reader(const std::filesystem::path& input, const Job& job)
      : job_{job}, sources_{input}, writer_{job.output, sources_.ranks()}, line_{sources_.ranks()} {
    add_actions();
  }

  void read() {
    std::vector<Rank> unfinished;
    for (rank_ = 0; rank_ < sources_.ranks(); ++rank_) {
      read_rank();
      if (!finalized_) {
        unfinished.push_back(rank_);
      }
      job_.report_rank_done(rank_, sources_.ranks());
    }
    if (!unfinished.empty() && std::ssize(unfinished) < sources_.ranks()) {
      job_.remarks.say(
          fmt::format("ranks {} lack the 'finalize' that the others have: their "
                      "files may be cut short",
                      as_ranges(unfinished)));
    }
    writer_.note(Property{work_property, "flops"});
    writer_.commit();
  }

 private:
  struct Action {
    void (Reader::*read)(const Action&) = nullptr;
    std::uint16_t function = 0;
    bool starts_request = false;
    Flag flags = Flag::none;
    Operation operation = Operation::local;
  };

  void add_actions() {
    const auto function = [&](std::string_view name) { return writer_.function(name); };
    actions_ = {
        {"init", {&Reader::init}},
        {"finalize", {&Reader::finalize}},
        {"compute", {&Reader::compute}},
        {"sleep", {&Reader::sleep, function("sleep")}},
        {"send", {&Reader::send, function("MPI_Send")}},
        {"isend", {&Reader::send, function("MPI_Isend"), true}},
        {"Ssend", {&Reader::send, function("MPI_Ssend"), false, Flag::synchronous}},
        {"ISsend", {&Reader::send, function("MPI_Issend"), true, Flag::synchronous}},
        {"bsend", {&Reader::send, function("MPI_Bsend"), false, Flag::buffered}},
        {"ibsend", {&Reader::send, function("MPI_Ibsend"), true, Flag::buffered}},
        {"recv", {&Reader::receive, function("MPI_Recv")}},
        {"irecv", {&Reader::receive, function("MPI_Irecv"), true}},
        {"sendRecv", {&Reader::sendrecv, function("MPI_Sendrecv")}},
        {"wait", {&Reader::wait, function("MPI_Wait")}},
        {"waitall", {&Reader::waitall, function("MPI_Waitall")}},
        {"test", {&Reader::test, function("MPI_Test")}},
        {"location", {&Reader::ignore}},
        {"comm_size", {&Reader::ignore}},
        {"comm_split", {&Reader::new_communicator}},
        {"comm_dup", {&Reader::new_communicator}},
    };
    for (const char* name : {"waitAny", "testany", "testall", "testsome", "Start", "Startall"}) {
      actions_.emplace(name, Action{&Reader::refuse});
    }
    for (auto number = static_cast<int>(Operation::barrier);
         number <= static_cast<int>(Operation::exscan); ++number) {
      const auto operation = static_cast<Operation>(number);
      const std::string name{action_of(operation)};
      actions_.emplace(name, Action{&Reader::collective, function(collective_function(operation)),
                                    false, Flag::none, operation});
      actions_.emplace(
          "i" + name,
          Action{&Reader::collective, function(fmt::format("MPI_I{}", operation_name(operation))),
                 true, Flag::none, operation});
    }
  }

  void read_rank() {
    writer_.begin_rank(rank_);
    finalized_ = false;
    flops_ = 0;
    append({.function = init_});
    sources_.for_each_action(rank_, line_, [this] {
      const auto found = actions_.find(std::string{line_.action()});
      if (found == actions_.end()) {
        fail_unknown();
      }
      (this->*found->second.read)(found->second);
    });
    if (requests_.size() > 0) {
      complete_all(finalize_, Flag::continued);  // SMPI, too, waits for what is left.
    }
    append({.function = finalize_});
  }

  [[noreturn]] void fail_unknown() const {
    std::vector<std::string_view> names;
    for (const auto& [name, action] : actions_) {
      if (action.read != &Reader::refuse) {
        names.push_back(name);
      }
    }
    std::ranges::sort(names, {}, [](std::string_view name) {
      return std::pair{name.size(), name};
    });
    line_.fail("there is no action " + quote(line_.action()),
               suggest(line_.action().substr(0, 64), names));
  }

  /// Whole flops go into the record; the fraction stays for the next.
  void append(const Call& call) {
    const double whole = std::max(std::floor(flops_ + 0.5), 0.0);
    flops_ -= whole;
    writer_.append(call, Nanoseconds{static_cast<std::int64_t>(whole)});
  }

  void add_flops(double flops) {
    flops_ += flops;
    if (flops_ > static_cast<double>(max_interval.count())) {
      line_.fail("more flops lie between two calls than a trace can hold",
                 fmt::format("keep them below {:g}", static_cast<double>(max_interval.count())));
    }
  }

  RequestSlot request_for(const Action& action, const Envelope& envelope) {
    if (!action.starts_request) {
      return blocking;
    }
    const RequestSlot slot = slots_.take([&](auto cause, auto fix) { line_.fail(cause, fix); });
    requests_.add(envelope, slot);
    return slot;
  }

  void complete_all(std::uint16_t function, Flag flags) {
    requests_.take_all(values_);
    slots_ = {};
    std::ranges::sort(values_);
    append({.function = function, .operation = Operation::wait, .flags = flags, .values = values_});
  }

  /// The sender knows the size if the receiver does not.
  [[nodiscard]] Bytes room(std::size_t count_at, std::size_t type_at) const {
    const bool known = line_.number(count_at) >= 0 && line_.element_size(type_at);
    return known ? line_.bytes(count_at, type_at) : max_message_size;
  }

  [[nodiscard]] Envelope named_request() const {
    line_.expect(3, 3, "SOURCE DESTINATION TAG");
    if (const std::int32_t tag = line_.integer(2); tag < 0 && tag != smpi_any_tag) {
      return collective_envelope;
    }
    return {line_.source(0), line_.destination(1), line_.tag(2, true)};
  }

  void init(const Action& /*action*/) {
    line_.expect(0, 1, "[1, to count in doubles by default]");
    line_.set_default_type(line_.size() > 0 ? smpi_double : smpi_byte);
  }

  void finalize(const Action& /*action*/) { finalized_ = true; }

  void compute(const Action& /*action*/) {
    line_.expect(1, 1, "FLOPS");
    add_flops(line_.amount(0, max_interval.count()));
  }

  void sleep(const Action& action) {
    line_.expect(1, 1, "SECONDS");
    values_ = {std::llround(1e9 * line_.amount(0, 1e6))};
    append({.function = action.function,
            .operation = Operation::delay,
            .flags = Flag::continued,  // It is no MPI call.
            .values = values_});
  }

  void send(const Action& action) {
    line_.expect(3, 4, "DESTINATION TAG COUNT [TYPE]");
    const Envelope envelope{rank_, line_.destination(0), line_.tag(1, false)};
    append({.function = action.function,
            .operation = Operation::send,
            .flags = action.flags,
            .peer = envelope.destination,
            .tag = envelope.tag,
            .request = request_for(action, envelope),
            .bytes = line_.bytes(2, 3)});
  }

  void receive(const Action& action) {
    line_.expect(3, 4, "SOURCE TAG COUNT [TYPE]");
    const Envelope envelope{line_.source(0), rank_, line_.tag(1, true)};
    append({.function = action.function,
            .operation = Operation::receive,
            .peer = envelope.source,
            .tag = envelope.tag,
            .request = request_for(action, envelope),
            .bytes = room(2, 3)});
  }

  void sendrecv(const Action& action) {
    line_.expect(4, 6, "SENDCOUNT DESTINATION RECVCOUNT SOURCE TYPE TYPE");
    values_ = {line_.source(3), 0, static_cast<std::int64_t>(count(room(2, 5)))};
    append({.function = action.function,
            .operation = Operation::sendrecv,
            .peer = line_.destination(1),
            .bytes = line_.bytes(0, 4),
            .values = values_});
  }

  void wait(const Action& action) {
    const std::optional<RequestSlot> slot = requests_.take_oldest(named_request());
    if (!slot) {
      line_.fail("no pending request has this source, destination and tag",
                 "name an earlier isend or irecv of this rank, or use 'waitall'");
    }
    slots_.give_back(*slot);
    values_ = {*slot};
    append({.function = action.function, .operation = Operation::wait, .values = values_});
  }

  void waitall(const Action& action) {
    line_.expect(0, 1, "[COUNT]");
    if (line_.size() == 1 && line_.number(0) < static_cast<double>(requests_.size())) {
      job_.remarks.count_call(
          "'waitall' counts fewer requests than are pending; as in SMPI, it waits for them all");
    }
    complete_all(action.function, Flag::none);
  }

  void test(const Action& action) {
    std::ignore = named_request();
    job_.remarks.count_call(
        "'test' does not say whether it succeeded; as in SMPI it never blocks, and a later wait or "
        "the rank's end completes its request");
    values_ = {1};
    append({.function = action.function, .operation = Operation::poll, .values = values_});
  }

  void collective(const Action& action) {
    auto [call, flops] = parse_collective(action.operation, line_, rank_, values_);
    call.function = action.function;
    call.request = request_for(action, collective_envelope);
    append(call);
    add_flops(flops);
  }

  void ignore(const Action& /*action*/) {}

  void new_communicator(const Action& /*action*/) {
    job_.remarks.count_call("the text has no communicators; as in SMPI, all calls use the world");
  }

  void refuse(const Action& /*action*/) {
    line_.fail(
        fmt::format("SimGrid does not record what '{}' started or completed", line_.action()),
        "replace it with isend, irecv and wait, or record the program with 'gapsim capture'");
  }

  const Job& job_;
  Sources sources_;
  TraceWriter writer_;
  Line line_;
  std::uint16_t init_ = writer_.function("MPI_Init");
  std::uint16_t finalize_ = writer_.function("MPI_Finalize");
  std::unordered_map<std::string, Action> actions_;
  Rank rank_ = 0;
  bool finalized_ = false;
  double flops_ = 0;
  Requests requests_;
  RequestSlots slots_;
  std::vector<std::int64_t> values_;
};

}  // namespace
}  // namespace ti

void read_ti(const std::filesystem::path& input, const Job& job) { ti::Reader{input, job}.read(); }

}  // namespace gapsim::formats
