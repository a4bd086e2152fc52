// The message pattern of each experiment, for all of its ranks.

#include "capture/benchmark/trial.hpp"

#include <mpi.h>

#include <algorithm>

#include "capture/benchmark/clock.hpp"
#include "capture/benchmark/part.hpp"
#include "sim/fit/statistics.hpp"

namespace gapsim::benchmark {
namespace {

using Readings = std::vector<Reading>;

/// Ample for a peer to get from its last MPI call into its sleep.
constexpr double falling_asleep = 200e-6;

/// What a pair of clock readings adds to the time between them.
double clock_cost() {
  static const double cost = [] {
    std::vector<double> costs(255);
    for (double& each : costs) {
      const double start = now();
      each = now() - start;
    }
    return fit::median(costs);
  }();
  return cost;
}

double net(double start, double end) { return std::max(end - start - clock_cost(), 0.0); }

Readings round_trip(const Part& part) {
  if (!part.leads()) {
    part.receive(0);
    part.send(0);
    return {};
  }
  const double start = now();
  part.send(1);
  const double sent = now();
  part.receive(1);
  const double end = now();
  return {{Experiment::round_trip, net(start, end)}, {Experiment::send, net(start, sent)}};
}

/// Times the call that starts a send or a receive, and not the wait for it.
Readings start_alone(Part& part) {
  const bool sends = part.trial.experiment == Experiment::isend;
  if (!part.leads()) {
    if (sends) {
      part.receive(0);
      part.signal(0);
    } else {
      part.await(0);
      part.send(0);
    }
    return {};
  }
  const double start = now();
  sends ? part.start_send(1) : part.start_receive(1);
  const double end = now();
  sends ? part.await(1) : part.signal(1);
  part.finish();
  return {{part.trial.experiment, net(start, end)}};
}

Readings late_receive(const Part& part) {
  if (!part.leads()) {
    part.await(0);
    part.send(0);
    return {};
  }
  part.signal(1);
  compute_for(part.trial.pause);
  const double start = now();
  part.receive(1);
  return {{Experiment::receive, net(start, now())}};
}

Readings train(Part& part) {
  const Trial& trial = part.trial;
  if (!part.leads()) {
    for (int message = 0; message < trial.count; ++message) {
      part.receive(0);
    }
    part.signal(0);
    return {};
  }
  const double start = now();
  for (int message = 0; message < trial.count; ++message) {
    part.start_send(1);
    if (trial.pause > 0 && message + 1 < trial.count) {
      compute_for(trial.pause);
    }
  }
  part.finish();
  part.await(1);
  return {{trial.experiment, net(start, now()), trial.count, trial.pause}};
}

/// Needs no timeout: signals follow the message down the same connection, so once some have come
/// back, an eager message has been delivered.
Readings unmatched_send(Part& part) {
  constexpr int echoes = 5;
  if (!part.leads()) {
    for (int echo = 0; echo < echoes; ++echo) {
      part.await(0);
      part.signal(0);
    }
    part.await(0);
    part.receive(0);
    return {};
  }
  const double start = now();
  part.start_send(1);
  double finished = 0;
  for (int echo = 0; echo < echoes; ++echo) {
    if (finished == 0 && part.is_finished()) {
      finished = now();
    }
    part.signal(1);
    part.await(1);
  }
  const double released = now();
  part.signal(1);
  part.finish();
  return {
      {Experiment::unmatched_send, (finished > 0 ? finished : now()) - start, 1, released - start}};
}

Readings with_peer_asleep(Part& part, double summoned) {
  const Trial& trial = part.trial;
  if (part.leads()) {
    if (trial.experiment != Experiment::sender_asleep) {
      part.await(1);
    }
    sleep_for(falling_asleep);
    const bool late = now() - summoned > trial.pause / 3;
    trial.experiment == Experiment::sender_asleep ? part.receive(1) : part.send(1);
    const double taken = now() - summoned;
    part.await(1);
    return {{trial.experiment, taken, 1, trial.pause, late && taken >= trial.pause}};
  }
  if (trial.experiment == Experiment::receiver_asleep) {
    part.start_receive(0);
  }
  trial.experiment == Experiment::sender_asleep ? part.start_send(0) : part.signal(0);
  sleep_for(trial.pause);
  if (trial.experiment == Experiment::unattended_send) {
    part.start_receive(0);
  }
  part.finish();
  part.signal(0);
  return {};
}

/// The receiver's clock starts with a signal, which takes `pause` to reach it.
Readings flood(const Part& part, int leader) {
  constexpr int most_readings = 64;
  const int messages = part.trial.count;
  std::vector<double> own(static_cast<std::size_t>(messages));
  std::vector<double> received(own.size());
  const double signalled = now();
  part.leads() ? part.signal(1) : part.await(0);
  const double start = part.leads() ? signalled : now() - part.trial.pause;
  for (double& time : own) {
    part.leads() ? part.send(1) : part.receive(0);
    time = now() - start;
  }
  if (!part.leads()) {
    MPI_Send(own.data(), messages, MPI_DOUBLE, leader, data_tag, MPI_COMM_WORLD);
    return {};
  }
  MPI_Recv(received.data(), messages, MPI_DOUBLE, MPI_ANY_SOURCE, data_tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  Readings readings;
  for (int number = 1; number <= messages;
       number += 1 + std::min(number / 4, messages / most_readings)) {
    const auto index = static_cast<std::size_t>(number - 1);
    readings.push_back({Experiment::flood_sent, own[index], number});
    readings.push_back({Experiment::flood_received, received[index], number});
  }
  return readings;
}

Readings fan_out(Part& part) {
  if (!part.leads()) {
    part.receive(0);
    part.signal(0);
    return {};
  }
  const int peers = part.trial.count;
  const double start = now();
  for (int peer = 1; peer <= peers; ++peer) {
    part.start_send(peer);
  }
  Part::await_any();
  const double first = now();
  for (int peer = 2; peer <= peers; ++peer) {
    Part::await_any();
  }
  const double last = now();
  part.finish();
  return {{Experiment::fan_out, last - start, peers},
          {Experiment::fan_out_first, first - start, peers}};
}

Readings fan_in(Part& part) {
  if (!part.leads()) {
    part.await(0);
    part.send(0);
    return {};
  }
  const double start = now();
  for (int peer = 1; peer < part.size(); ++peer) {
    part.start_receive(peer, peer - 1);
    part.signal(peer);
  }
  part.finish();
  return {{Experiment::fan_in, now() - start, part.trial.count}};
}

/// This order makes each side answer the other's handshake before its own data leaves. An answer
/// that waits behind data would double the time, whatever the link can do.
Readings exchange(Part& part) {
  if (!part.leads()) {
    part.start_receive(0);
    part.start_send(0);
    part.signal(0);
    part.finish();
    part.signal(0);
    return {};
  }
  part.await(1);
  const double start = now();
  part.start_send(1);
  part.start_receive(1);
  part.finish();
  part.await(1);
  return {{Experiment::exchange, now() - start}};
}

/// The first half of the cast sends to the second.
Readings pairs(const Part& part) {
  const int half = part.trial.count;
  if (part.place >= half) {
    part.receive(part.place - half);
    part.signal(0);
    return {};
  }
  if (!part.leads()) {
    part.await(0);
    part.send(part.place + half);
    return {};
  }
  const double start = now();
  for (int sender = 1; sender < half; ++sender) {
    part.signal(sender);
  }
  part.send(half);
  for (int receiver = 0; receiver < half; ++receiver) {
    Part::await_any();
  }
  return {{part.trial.experiment, now() - start, half}};
}

}  // namespace

std::vector<int> cast_of(const Trial& trial, const Layout& layout) {
  const std::vector<int>& group = layout.members(trial.group);
  switch (trial.experiment) {
    case Experiment::fan_out:
    case Experiment::fan_in:
      return {group.begin(), group.begin() + trial.count + 1};
    case Experiment::pairs:
    case Experiment::shared_interface: {
      std::vector<int> cast{group.begin(), group.begin() + trial.count};
      cast.insert(cast.end(), group.end() - trial.count, group.end());
      return cast;
    }
    default:
      return {group[0], group[1]};
  }
}

Readings perform(const Trial& trial, const Layout& layout, Buffers& buffers, double summoned) {
  Part part{trial, layout, buffers};
  switch (trial.experiment) {
    case Experiment::isend:
    case Experiment::post:
      return start_alone(part);
    case Experiment::receive:
      return late_receive(part);
    case Experiment::train:
    case Experiment::paced_train:
      return train(part);
    case Experiment::unmatched_send:
      return unmatched_send(part);
    case Experiment::unattended_send:
    case Experiment::sender_asleep:
    case Experiment::receiver_asleep:
      return with_peer_asleep(part, summoned);
    case Experiment::flood_sent:
      return flood(part, layout.leader);
    case Experiment::fan_out:
      return fan_out(part);
    case Experiment::fan_in:
      return fan_in(part);
    case Experiment::exchange:
      return exchange(part);
    case Experiment::pairs:
    case Experiment::shared_interface:
      return pairs(part);
    default:
      return round_trip(part);
  }
}

}  // namespace gapsim::benchmark
