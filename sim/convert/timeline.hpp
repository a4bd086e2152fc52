#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "sim/convert/format.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim::formats {

/// A rank's part in a message or a collective.
struct Exchange {
  Call call;                         ///< A send, a receive or a collective.
  std::vector<std::int64_t> values;  ///< In place of call.values.
  std::uint64_t message = 0;         ///< The same at both ends; 0 if the other end is unknown.
};

/// An MPI call in time. Time starts when the first rank returns from MPI_Init.
struct TimedCall {
  std::uint16_t function = 0;
  Operation operation = Operation::local;
  Nanoseconds start{};
  Nanoseconds end{};
  // What blocks is in both.
  std::vector<Exchange> started;
  std::vector<Exchange> completed;
};

/// A run to be drawn: the recorded one, or the prediction for the platform of the job's options.
class Timeline {
 public:
  Timeline(const Trace& trace, const Job& job);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  /// The node of each rank, numbered from 0.
  [[nodiscard]] std::int32_t node_of(Rank rank) const { return nodes_.empty() ? 0 : nodes_[rank]; }
  [[nodiscard]] const std::vector<std::string>& node_names() const { return node_names_; }

  /// Streams a rank's calls. Each rank may be streamed once.
  class Calls {
   public:
    Calls(Timeline& timeline, Rank rank);
    /// Valid until the next call; null at the end.
    const TimedCall* next();

   private:
    void advance();
    void take_record();
    void start(Exchange exchange);

    Timeline& timeline_;
    Rank rank_;
    MeasuredCursor cursor_;
    const Call* record_ = nullptr;
    TimedCall call_;
    std::unordered_multimap<RequestSlot, Exchange> pending_;
  };

 private:
  struct Span {
    Nanoseconds start{};
    Nanoseconds end{};
  };
  struct PredictedRank {
    std::vector<Span> calls;
    std::vector<Outcome> receives;  ///< Ascending by call.
  };
  /// MPI delivers the messages of one channel in order, so the nth send meets the nth receive.
  struct Channel {
    std::uint64_t first_message = 0;
    std::array<std::uint64_t, 2> total{};  ///< Sends, and receives.
    std::array<std::uint64_t, 2> seen{};
  };
  class Recorder;

  void predict(const Platform& platform);
  void find_measured_nodes();
  void survey();
  [[nodiscard]] bool holds(Rank rank, CallNumber record) const;
  [[nodiscard]] Span span_of(Rank rank, const MeasuredCursor& cursor) const;
  [[nodiscard]] std::vector<Exchange> exchanges_in(Rank rank, CallNumber number,
                                                   const Call& call) const;
  Channel& channel_of(Rank rank, const Call& call);

  const Trace& trace_;
  const Job& job_;
  std::vector<PredictedRank> predicted_;  ///< Empty for the recorded run.
  Nanoseconds origin_ = Nanoseconds::max();
  std::vector<std::int32_t> nodes_;
  std::vector<std::string> node_names_;
  std::map<std::tuple<Rank, Rank, CommunicatorId, std::int32_t>, Channel> channels_;
};

}  // namespace gapsim::formats
