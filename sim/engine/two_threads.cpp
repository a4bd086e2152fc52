#include "sim/engine/two_threads.hpp"

#include <boost/lockfree/spsc_queue.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

#include "sim/mpi/interpreter.hpp"
#include "sim/mpi/progress.hpp"

namespace gapsim {
namespace {

using Channel = boost::lockfree::spsc_queue<Parcel, boost::lockfree::capacity<4096>>;

/// Each exchange moves cache lines between cores, which takes as long as tens of calls.
constexpr std::size_t turns_between_exchanges = 8;
constexpr std::size_t parcels_worth_posting = 128;

struct Exchange {
  std::array<Channel, 2> inboxes;
  /// Threads at work, and parcels in the inboxes. Nothing more can happen once it is zero.
  alignas(64) std::atomic<std::size_t> outstanding = 2;
  alignas(64) std::array<std::atomic<bool>, 2> hungry{};
  std::atomic<bool> given_up = false;
};

/// The other thread is usually microseconds away. If not, it may need this very core.
void give_way(unsigned attempt) {
  if (attempt > 8192) {
    std::this_thread::sleep_for(50us);
  } else if (attempt > 4096) {
    std::this_thread::yield();
  }
}

class Side {
 public:
  Side(World& world, Exchange& exchange, std::size_t own, Progress progress)
      : world_{world}, exchange_{exchange}, own_{own}, progress_{std::move(progress)} {}

  /// One thread will meet the same fault, and report it the same way every time.
  void run() noexcept {
    try {
      while (!exchange_.given_up && (work() || await_parcels())) {
      }
    } catch (const std::exception&) {
      exchange_.given_up = true;
    }
  }

 private:
  Channel& inbox() { return exchange_.inboxes[own_]; }

  bool work() {
    Agenda& agenda = world_.agenda;
    if (agenda.has_ready()) {
      count_turns(run_ready_ranks(world_, turns_between_exchanges));
      if (world_.outbox.size() >= parcels_worth_posting || exchange_.hungry[1 - own_]) {
        post();
        collect();
      }
      return true;
    }
    post();
    if (collect()) {
      return true;
    }
    if (agenda.next_time() == never) {
      return false;
    }
    const Step step = agenda.pop_step();
    if (step.kind != Step::Kind::resume) {
      throw NeedsAllRanks{};
    }
    take_step(world_, step);
    return true;
  }

  void post() {
    std::span<const Parcel> left = world_.outbox;
    if (left.empty()) {
      return;
    }
    exchange_.outstanding += left.size();
    for (unsigned attempt = 0; !exchange_.given_up; give_way(++attempt)) {
      left = left.subspan(exchange_.inboxes[1 - own_].push(left.data(), left.size()));
      if (left.empty()) {
        break;
      }
      collect();
    }
    world_.outbox.clear();
  }

  bool collect() {
    const std::size_t taken = inbox().pop(arrived_.data(), arrived_.size());
    if (taken == 0) {
      return false;
    }
    on_parcels(world_, std::span{arrived_}.first(taken));
    exchange_.outstanding -= taken;
    // Only the order of time can hold back a sender on the other thread.
    if (world_.messages.in_use() > 65536 + 16 * world_.processes.size()) {
      throw NeedsAllRanks{};
    }
    return true;
  }

  /// False if none will come.
  bool await_parcels() {
    exchange_.hungry[own_] = true;
    --exchange_.outstanding;
    for (unsigned attempt = 0; inbox().read_available() == 0; give_way(++attempt)) {
      if (exchange_.outstanding == 0 || exchange_.given_up) {
        return false;
      }
    }
    ++exchange_.outstanding;
    exchange_.hungry[own_] = false;
    return true;
  }

  void count_turns(std::size_t turns) {
    turns_ += turns;
    if (progress_ && turns_ >= turns_between_reports(world_)) {
      turns_ = 0;
      progress_(fraction_done(world_));
    }
  }

  World& world_;
  Exchange& exchange_;
  std::size_t own_;
  Progress progress_;
  std::size_t turns_ = 0;
  std::vector<Parcel> arrived_ = std::vector<Parcel>(1024);
};

}  // namespace

std::optional<Prediction> replay_on_two_threads(const Trace& trace, const Platform& platform,
                                                std::span<const NodeId> node_of_rank,
                                                const Progress& progress) {
  if (ordering_for(trace, platform, node_of_rank).always) {
    return std::nullopt;
  }
  std::vector<Process> processes = start_processes(trace, platform, node_of_rank);
  World first{trace, platform, node_of_rank, NetworkModel::loggp, processes, {trace.ranks(), 0}};
  World second{trace, platform, node_of_rank, NetworkModel::loggp, processes, {trace.ranks(), 1}};
  first.is_plain = second.is_plain = true;
  const auto exchange = std::make_unique<Exchange>();
  {
    const std::jthread other{[&] { Side{second, *exchange, 1, {}}.run(); }};
    Side{first, *exchange, 0, progress}.run();
  }
  const auto has_finished = [](const Process& process) { return process.stage == Stage::finished; };
  if (exchange->given_up || !std::ranges::all_of(processes, has_finished)) {
    return std::nullopt;
  }
  for (const auto tallies : {&World::unmodelled, &World::as_recorded}) {
    for (const auto& [function, tally] : second.*tallies) {
      (first.*tallies)[function].add(tally);
    }
  }
  return summarise(first);
}

}  // namespace gapsim
