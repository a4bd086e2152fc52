#include "sim/convert/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text.hpp"
#include "sim/engine/scenario.hpp"

namespace gapsim::formats {
namespace {

std::size_t side_of(const Call& call) { return call.operation == Operation::send ? 0 : 1; }

bool is_open_wildcard(const Call& call) { return call.peer == any_rank || call.tag == any_tag; }

void remark_on(const Call& call, Remarks& remarks) {
  if (call.operation == Operation::poll && call.values[0] > 1) {
    remarks.count_call("a run of failed tests or probes is shown as one call");
  } else if (is_one_sided(call.operation) || is_file_access(call.operation) ||
             call.operation == Operation::neighbor_exchange) {
    remarks.count_call("one-sided, file and neighbourhood calls are shown without their data");
  }
}

}  // namespace

class Timeline::Recorder : public Observer {
 public:
  explicit Recorder(std::vector<PredictedRank>& ranks) : ranks_{ranks} {}

  void on_call(const CallEvent& call) override {
    ranks_[call.rank].calls.push_back(
        {std::chrono::round<Nanoseconds>(call.start), std::chrono::round<Nanoseconds>(call.end)});
  }

  void on_message(const MessageEvent& message) override {
    if (!is_internal(message.envelope.tag)) {
      ranks_[message.destination].receives.push_back(
          {message.receive_call, message.envelope.source, message.envelope.tag, message.size});
    }
  }

 private:
  std::vector<PredictedRank>& ranks_;
};

Timeline::Timeline(const Trace& trace, const Job& job) : trace_{trace}, job_{job} {
  if (job.options.platform != nullptr) {
    predict(*job.options.platform);
  } else if (trace.measured()) {
    find_measured_nodes();
  } else {
    throw InputError{{trace.directory().string()},
                     "the trace holds no measured times to draw",
                     "add --platform FILE to write its predicted run"};
  }
  survey();
}

void Timeline::predict(const Platform& platform) {
  const Scenario scenario{trace_, platform, job_.options.mapping};
  predicted_.resize(trace_.ranks());
  Recorder recorder{predicted_};
  const Prediction prediction = scenario.replay(
      {.network = job_.options.network, .observer = &recorder, .progress = job_.options.progress});
  for (PredictedRank& rank : predicted_) {
    std::ranges::sort(rank.receives, {}, &Outcome::call);
  }
  std::unordered_map<NodeId, std::int32_t> used;
  for (const NodeId node : scenario.placement.node_of_rank) {
    const auto [place, is_new] = used.emplace(node, used.size());
    nodes_.push_back(place->second);
    if (is_new) {
      node_names_.push_back(platform.node_name(node));
    }
  }
  job_.remarks.say(fmt::format("this is the run predicted for {}: {}, with ranks {}",
                               platform.source, to_text(prediction.time),
                               scenario.placement.description));
  for (const UnderivedCalls& calls : prediction.unmodelled) {
    job_.remarks.say(fmt::format("{}: {} is not modelled, and takes no time",
                                 counted(calls.calls, "call"), printable(calls.function)));
  }
}

void Timeline::find_measured_nodes() {
  nodes_ = trace_.recorded_nodes();
  for (Rank rank = 0; rank < trace_.ranks(); ++rank) {
    if (node_of(rank) == std::ssize(node_names_)) {
      node_names_.push_back(nodes_.empty() ? "" : trace_.notes(rank).host.name);
    }
  }
}

void Timeline::survey() {
  for (Rank rank = 0; rank < trace_.ranks(); ++rank) {
    MeasuredCursor cursor{trace_, rank};
    for (const Call* call = nullptr;
         (call = cursor.next()) != nullptr && holds(rank, cursor.number());) {
      origin_ = std::min(origin_, cursor.end());
      remark_on(*call, job_.remarks);
      for (const Exchange& exchange : exchanges_in(rank, cursor.number(), *call)) {
        if (is_collective(exchange.call.operation)) {
          continue;
        }
        if (is_open_wildcard(exchange.call)) {
          job_.remarks.count_call("the trace does not say which message a wildcard received");
        } else {
          ++channel_of(rank, exchange.call).total[side_of(exchange.call)];
        }
      }
    }
  }
  std::uint64_t next = 1;
  for (auto& [key, channel] : channels_) {
    channel.first_message = next;
    next += std::ranges::min(channel.total);
  }
}

bool Timeline::holds(Rank rank, CallNumber record) const {
  return predicted_.empty() || record < predicted_[rank].calls.size();
}

Timeline::Span Timeline::span_of(Rank rank, const MeasuredCursor& cursor) const {
  return predicted_.empty() ? Span{cursor.start() - origin_, cursor.end() - origin_}
                            : predicted_[rank].calls[cursor.number()];
}

std::vector<Exchange> Timeline::exchanges_in(Rank rank, CallNumber number, const Call& call) const {
  if (is_collective(call.operation)) {
    return {{call, {call.values.begin(), call.values.end()}}};
  }
  std::vector<Exchange> exchanges;
  const auto add = [&](Operation operation, Call part) {
    part.operation = operation;
    if (operation == Operation::receive && !predicted_.empty()) {
      const std::vector<Outcome>& receives = predicted_[rank].receives;
      const auto found = std::ranges::lower_bound(receives, number, {}, &Outcome::call);
      part = found != receives.end() && found->call == number ? found->applied_to(part) : part;
    }
    if (part.peer != no_rank && !has(part.flags, Flag::cancelled)) {
      exchanges.push_back({part});
    }
  };
  if (call.operation == Operation::send || call.operation == Operation::sendrecv) {
    add(Operation::send, call);
  }
  if (call.operation == Operation::sendrecv) {
    add(Operation::receive, {.peer = static_cast<Rank>(call.values[0]),
                             .tag = static_cast<std::int32_t>(call.values[1]),
                             .request = call.request,
                             .communicator = call.communicator,
                             .bytes = static_cast<Bytes>(call.values[2])});
  } else if (call.operation == Operation::receive ||
             (call.operation == Operation::probe && call.request != blocking)) {
    add(Operation::receive, call);
  }
  return exchanges;
}

Timeline::Channel& Timeline::channel_of(Rank rank, const Call& call) {
  const bool sends = call.operation == Operation::send;
  return channels_[{sends ? rank : call.peer, sends ? call.peer : rank, call.communicator,
                    call.tag}];
}

Timeline::Calls::Calls(Timeline& timeline, Rank rank)
    : timeline_{timeline}, rank_{rank}, cursor_{timeline.trace_, rank} {
  advance();
}

void Timeline::Calls::advance() {
  record_ = cursor_.next();
  record_ = record_ != nullptr && timeline_.holds(rank_, cursor_.number()) ? record_ : nullptr;
}

const TimedCall* Timeline::Calls::next() {
  if (record_ == nullptr) {
    return nullptr;
  }
  call_.function = record_->function;
  call_.operation = record_->operation;
  call_.start = std::max(timeline_.span_of(rank_, cursor_).start, call_.end);
  call_.started.clear();
  call_.completed.clear();
  do {
    take_record();
    advance();
  } while (record_ != nullptr && has(record_->flags, Flag::continued) &&
           record_->function == call_.function && cursor_.compute() == 0ns);
  return &call_;
}

void Timeline::Calls::take_record() {
  call_.end = std::max(timeline_.span_of(rank_, cursor_).end, call_.start);
  for (Exchange& exchange : timeline_.exchanges_in(rank_, cursor_.number(), *record_)) {
    start(std::move(exchange));
  }
  if (record_->operation != Operation::wait && record_->operation != Operation::release) {
    return;
  }
  for (const std::int64_t slot : record_->values) {
    while (auto found = pending_.extract(static_cast<RequestSlot>(slot))) {
      call_.completed.push_back(std::move(found.mapped()));
    }
  }
}

void Timeline::Calls::start(Exchange exchange) {
  const Call& call = exchange.call;
  if (!is_collective(call.operation)) {
    if (is_open_wildcard(call)) {
      return;
    }
    Channel& channel = timeline_.channel_of(rank_, call);
    const std::uint64_t position = channel.seen[side_of(call)]++;
    exchange.message =
        position < std::ranges::min(channel.total) ? channel.first_message + position : 0;
  }
  call_.started.push_back(exchange);
  if (call.request == blocking) {
    call_.completed.push_back(std::move(exchange));
  } else {
    const RequestSlot slot = call.request;
    pending_.emplace(slot, std::move(exchange));
  }
}

}  // namespace gapsim::formats
