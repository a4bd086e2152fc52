#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/convert/format.hpp"
#include "sim/mpi/collectives/schedule.hpp"

namespace gapsim::formats {

/// A message on the one communicator that other simulators have.
struct Transfer {
  bool sends = false;
  Rank peer = 0;
  std::int32_t tag = 0;
  Bytes bytes{};
  RequestSlot request = blocking;
};

/// A format that knows little but computations and messages. It gets one rank at a time.
class MessageFormat {
 public:
  virtual ~MessageFormat() = default;

  virtual void compute(Nanoseconds time) = 0;
  virtual void sleep(Nanoseconds time) = 0;
  virtual void transfer(const Transfer& transfer) = 0;
  /// Some of the requests may be unknown, their calls having been left out.
  virtual void wait(std::span<const std::int64_t> requests) = 0;
  /// Writes a blocking collective of all ranks, or returns false to get its messages instead.
  virtual bool collective(const Call& call) = 0;
  /// Around the messages of a non-blocking collective.
  virtual void begin_background() = 0;
  virtual void end_background(RequestSlot request) = 0;
};

/// Reduces a trace to what a MessageFormat holds, and remarks on all that is lost.
class Lowering {
 public:
  Lowering(const Trace& trace, const Job& job, MessageFormat& format);

  void write_rank(Rank rank);

 private:
  void write(const Call& call);
  void message(Transfer transfer, CommunicatorId communicator);
  void sendrecv(const Call& call);
  void collective(const Call& call);
  void unfold(const Call& call, std::int32_t tag);
  void exchange_with_neighbors(std::span<const std::int64_t> values, std::int32_t tag);
  RequestSlot own_request();
  void wait_for_started();
  std::int32_t tag_for(CommunicatorId communicator, std::int64_t tag);

  const Trace& trace_;
  const Job& job_;
  MessageFormat& format_;
  CollectiveRules rules_;
  Rank rank_ = 0;
  std::map<std::pair<CommunicatorId, std::int64_t>, std::int32_t> own_tags_;
  std::map<CommunicatorId, std::int64_t> background_collectives_;
  std::vector<std::int64_t> started_;  ///< Requests that stand for no request of the program.
  std::vector<Action> actions_;
};

}  // namespace gapsim::formats
