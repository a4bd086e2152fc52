#include <random>

#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

constexpr Rank ranks = 7;
constexpr unsigned seeds = 25;

/// Every rank takes its part of one global sequence of operations, so none can deadlock.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_{seed} {
    for (int step = 0; step < 150; ++step) {
      program[pick(ranks)].compute(Nanoseconds{pick(200'000)});
      pick(12) == 0 ? add_collective() : add_message();
      if (pick(4) == 0) {
        wait_all(pick(ranks));
      }
    }
    for (Rank rank = 0; rank < ranks; ++rank) {
      wait_all(rank);
    }
  }

  Program program{ranks};
  int messages = 0;

 private:
  int pick(int below) { return static_cast<int>(random_() % static_cast<unsigned>(below)); }
  Bytes any_size() { return static_cast<Bytes>(pick(1 << pick(19))); }

  RequestSlot new_request(Rank rank) {
    pending_[rank].push_back(std::ssize(pending_[rank]) + 1);
    return static_cast<RequestSlot>(pending_[rank].size());
  }
  void wait_all(Rank rank) { program[rank].wait(std::exchange(pending_[rank], {})); }

  void add_message() {
    const Rank from = pick(ranks);
    const Rank to = pick(ranks);
    const Bytes size = any_size();
    const int tag = pick(3);
    if (from != to && pick(2) == 0) {
      program[from].send(to, size, tag, pick(40) == 0 ? Flag::synchronous : Flag::none);
    } else {
      program[from].isend(new_request(from), to, size, tag);
    }
    pick(2) == 0 ? program[to].recv(from, tag)
                 : program[to].irecv(new_request(to), from, size, tag);
    ++messages;
  }

  void add_collective() {
    constexpr std::array operations{Operation::bcast, Operation::allreduce, Operation::alltoall,
                                    Operation::gather, Operation::barrier};
    Call call{.operation = operations.at(pick(5)), .peer = pick(ranks), .bytes = any_size()};
    const bool immediate = pick(2) == 0;
    for (Rank rank = 0; rank < ranks; ++rank) {
      call.request = immediate ? new_request(rank) : blocking;
      program[rank].call(immediate ? "MPI_Icollective" : "MPI_Collective", call);
    }
  }

  std::mt19937 random_;
  std::array<std::vector<std::int64_t>, ranks> pending_;
};

std::vector<Platform> varied_platforms() {
  return {textbook(), textbook({"network.progress=in-calls", "collectives=openmpi-4.1"}),
          textbook({"network.progress=in-calls", "network.streams=4", "network.send_buffer=100kB",
                    "network.burst=3kB", "nodes.cores=2"}),
          textbook({"network.progress=in-calls", "network.tcp=bbr", "network.G=20ns/B",
                    "network.send_buffer=100kB", "network.burst=3kB", "nodes.cores=2"}),
          textbook({"network.progress=in-calls", "network.rendezvous=get", "nodes.cores=4",
                    "network.inline_limit=256B", "network.eager_limit=4040B"})};
}

std::vector<std::int64_t> ends_of(const Prediction& prediction) {
  std::vector<std::int64_t> ends(prediction.ranks.size());
  std::ranges::transform(prediction.ranks, ends.begin(),
                         [](const RankTime& rank) { return rank.end.count(); });
  return ends;
}

class Causality : public Observer {
 public:
  void on_call(const CallEvent& call) override {
    EXPECT_EQ(call.start - call.compute, std::exchange(clocks_.at(call.rank), call.end));
    EXPECT_LE(call.start + call.waiting, call.end);
  }
  void on_message(const MessageEvent& message) override {
    EXPECT_GE(message.arrival, message.sent + overhead + latency);
    EXPECT_GE(message.received, std::max(message.arrival, message.posted) + overhead);
    messages += is_internal(message.envelope.tag) ? 0 : 1;
  }

  int messages = 0;

 private:
  std::array<Duration, ranks> clocks_{};
};

using Property = OnEveryModel;
INSTANTIATE_TEST_SUITE_P(, Property, every_model, model_name);

TEST_P(Property, ValidProgramsFinishCausallyAndAnObserverChangesNothing) {
  const std::vector<Platform> platforms = varied_platforms();
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const RandomProgram random{seed};
    const Platform& platform = platforms[seed % platforms.size()];
    Causality causality;
    const Prediction watched =
        predict(random.program, platform, {.network = GetParam(), .observer = &causality});
    EXPECT_EQ(causality.messages, random.messages);
    EXPECT_EQ(ends_of(watched), ends_of(run(random.program, platform)));
  }
}

TEST_P(Property, RecordedDurationsOfCallsChangeNoPrediction) {
  const RandomProgram random{1};
  for (const Platform& platform : varied_platforms()) {
    const auto expected = ends_of(run(random.program, platform));
    for (const unsigned scramble : {1, 2}) {
      EXPECT_EQ(ends_of(predict(random.program, platform, {.network = GetParam()}, scramble)),
                expected);
    }
  }
}

TEST(RunningAhead, GivesWhatTheStrictOrderOfTimeGives) {
  const std::vector<Platform> platforms = varied_platforms();
  for (unsigned seed = 0; seed < 4 * seeds; ++seed) {
    RandomProgram random{seed};
    const Platform& platform = platforms[seed % platforms.size()];
    const NetworkModel model = seed % 8 < 4 ? NetworkModel::loggp : NetworkModel::links;
    const auto ahead = ends_of(predict(random.program, platform, {.network = model}));
    // A trace with a one-sided call, even one that costs nothing, is replayed in strict order.
    random.program[0].call("MPI_Win_lock_all", {.operation = Operation::lock, .peer = any_rank});
    EXPECT_EQ(ends_of(predict(random.program, platform, {.network = model})), ahead) << seed;
  }
}

TEST(LinksModel, StaysCloseToSimGridsSolver) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const RandomProgram random{seed};
    const Platform platform = textbook({"nodes.cores=2"});
    const Duration solved = predict(random.program, platform, {NetworkModel::simgrid}).time;
    EXPECT_THAT(predict(random.program, platform, {NetworkModel::links}).time,
                about(solved, solved / 20))
        << seed;
  }
}

}  // namespace
}  // namespace gapsim::test
