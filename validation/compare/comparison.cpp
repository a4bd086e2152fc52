#include "validation/compare/comparison.hpp"

#include <future>

#include "validation/compare/anchored_replay.hpp"

namespace gapsim::validation {
namespace {

class FreeReplayBooks final : public Observer {
 public:
  explicit FreeReplayBooks(Comparison& comparison)
      : measured_{comparison.trace(), comparison.measured.origin}, ledger_{comparison.errors} {}

  void on_call(const CallEvent& event) override {
    const MeasuredCall& call = measured_.advance(event.rank);
    ledger_.add(event.rank, call, (event.end - event.start) - (call.end - call.start),
                event.compute - call.compute);
  }

 private:
  MeasuredCalls measured_;
  Ledger& ledger_;
};

class AnchoredReplayBooks final : public Judge {
 public:
  explicit AnchoredReplayBooks(Comparison& comparison)
      : books_{comparison}, search_{comparison.measured.time} {}

  void on_message(const MessageEvent& message, Duration sent,
                  const MeasuredCall& receiving) override {
    books_.traffic.add_message(message, sent, receiving);
  }

  void on_call(Rank rank, const MeasuredCall& call, Duration excess) override {
    search_.add(rank, call, books_.own_errors.add(rank, call, -excess), excess);
    books_.traffic.add_call(rank, call, excess);
    books_.computing[rank] += call.compute;
    book(books_.by_family[static_cast<std::size_t>(family_of(call.purpose))], call, excess);
    if (call.purpose == Operation::send && !call.sends.empty()) {
      book(books_.sends_by_size[size_class(*call.size)], call, excess);
    }
  }

  [[nodiscard]] std::vector<Outlier> outliers() const { return search_.outliers(); }

 private:
  static void book(Excess& entry, const MeasuredCall& call, Duration excess) {
    entry.time += excess;
    entry.period.add({call.start, call.end});
    entry.non_blocking |= call.call->request != blocking;
    if (call.size) {
      entry.sizes.add(*call.size);
    }
  }

  Comparison& books_;
  OutlierSearch search_;
};

}  // namespace

Comparison::Comparison(const Scenario& run, MeasuredRun outline, NetworkModel model,
                       const Progress& progress)
    : scenario{run},
      network{model},
      measured{std::move(outline)},
      errors{trace(), measured.time},
      own_errors{trace(), measured.time},
      traffic{run, measured.time},
      computing(trace().ranks()) {
  // A process has one SimGrid engine, so its replays take turns.
  const auto policy = network == NetworkModel::simgrid ? std::launch::deferred : std::launch::async;
  auto predicted = std::async(policy, [this] {
    FreeReplayBooks books{*this};
    return scenario.replay({.network = network, .observer = &books});
  });
  AnchoredReplayBooks books{*this};
  replay_anchored(scenario, {.network = network, .origin = measured.origin, .progress = progress},
                  books);
  outliers = books.outliers();
  prediction = predicted.get();
}

}  // namespace gapsim::validation
