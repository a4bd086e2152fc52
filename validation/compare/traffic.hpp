#pragma once

#include <array>
#include <deque>
#include <unordered_map>

#include "sim/engine/scenario.hpp"
#include "sim/network/paths.hpp"
#include "validation/compare/backlog.hpp"
#include "validation/compare/links.hpp"
#include "validation/compare/measured_calls.hpp"

namespace gapsim::validation {

/// Time beyond the model, and what it is to be measured against.
struct Slowdown {
  Seconds excess{};
  Seconds exposure{};  ///< What the messages would take, each alone in the network.

  Slowdown& operator+=(const Slowdown& more) {
    excess += more.excess;
    exposure += more.exposure;
    return *this;
  }
  [[nodiscard]] double ratio() const { return exposure.count() > 0 ? excess / exposure : 0; }
};

Slowdown sum_of(std::span<const Slowdown> series);

/// All messages from one rank to another.
struct Connection {
  Rank source = 0;
  Rank destination = 0;
  LinkNumbers links;
  std::uint64_t messages = 0;
  std::uint64_t in_collectives = 0;  ///< Of those. They are the model's, and were not recorded.
  SizeRange sizes;
  Slowdown slowdown;
  Seconds queueing{};  ///< What the model has its receiver wait because of other connections.
  Duration free_at{};  ///< When it could take the next message if it had its links to itself.
  Backlog backlog;

  // Messages received before they were sent.
  std::uint64_t early = 0;
  Duration earliest_by{};
  Period early_period;
};

/// From the start of a send to the end of a receive that was waiting for it.
struct MessageSample {
  Bytes size{};
  Duration measured{};
  Duration modelled{};
};

/// Every so many of a series, at most a fixed number.
class Samples {
 public:
  void add(const MessageSample& sample);
  [[nodiscard]] const std::vector<MessageSample>& kept() const { return kept_; }

 private:
  std::vector<MessageSample> kept_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
};

/// Point-to-point operations count as one, and each collective as its own.
constexpr Operation family_of(Operation purpose) {
  return purpose >= Operation::poll && purpose <= Operation::release ? Operation::send : purpose;
}

/// The messages of an anchored replay, by connection, link, time and size.
class Traffic {
 public:
  /// Pairs of ranks beyond these still load their links, but are not judged one by one.
  static constexpr std::size_t max_connections = 1U << 17U;
  static constexpr Rank max_matrix_side = 128;

  Traffic(const Scenario& scenario, Duration run);

  void add_message(const MessageEvent& message, Duration sent, const MeasuredCall& receiving);
  /// Shares out a call's excess among the connections that it waited for.
  void add_call(Rank rank, const MeasuredCall& call, Duration excess);

  /// Of all connections together.
  [[nodiscard]] Slowdown slowdown() const;

  Links links;
  std::deque<Connection> connections;
  std::uint64_t unlisted_messages = 0;
  TimeBins bins;
  std::map<Operation, std::vector<Slowdown>> over_time;  ///< By family.
  /// Between nodes, and within one.
  std::array<std::array<Samples, size_classes>, 2> samples;
  Rank ranks_per_cell;
  Rank matrix_side;
  std::vector<double> matrix;  ///< Bytes, a row for each source.

 private:
  struct Share {
    Connection* connection = nullptr;
    Seconds weight{};
  };
  /// What a rank's current call has received.
  struct Receiver {
    boost::container::small_vector<Share, 2> shares;
    Seconds exposure{};
    Duration received{};
    std::optional<MessageSample> awaited;
    bool within_node = false;
    std::array<std::pair<std::uint64_t, Connection*>, 8> recent{};
  };

  Connection& connection(Rank source, Rank destination, Receiver& asking);
  Connection& look_up(Rank source, Rank destination);
  Duration occupy_links(Connection& connection, const MessageEvent& message, const PathCost& cost);
  void add_sends(Rank rank, const MeasuredCall& call);

  std::span<const NodeId> nodes_;
  Paths paths_;
  std::unordered_map<std::uint64_t, Connection*> by_pair_;
  Connection unlisted_;
  std::vector<Receiver> receivers_;
};

}  // namespace gapsim::validation
