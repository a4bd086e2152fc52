// Sends that wait for their receivers where the platform has them leave, or the reverse, or
// handshakes that advance at other times. Each guess is tried in a replay.

#include <fmt/core.h>

#include <utility>

#include "sim/base/quantity.hpp"
#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {
namespace {

/// A guess must remove this much of the misfit.
constexpr double convincing_protocol = 0.7;

struct Guess {
  Platform platform;
  Finding finding;
  Misfits misfits{};
  double removed = 0;
};

/// The sizes on one side of the eager limit whose sends are off in the way that a wrong limit
/// would have them, and what they are off by.
Excess suspicious_sends(const Comparison& comparison, Bytes limit, bool eager) {
  const auto wrong_by = [&](const Excess& sends) {
    const bool on_side = eager ? sends.sizes.smallest <= limit : sends.sizes.largest > limit;
    return on_side ? (eager ? sends.time : -sends.time) : Seconds{};
  };
  const Seconds worst = wrong_by(std::ranges::max(comparison.sends_by_size, {}, wrong_by));
  Excess all;
  for (const Excess& sends : comparison.sends_by_size) {
    if (worst > 0s && 10 * wrong_by(sends) >= worst) {
      all.time += sends.time;
      all.sizes.add(sends.sizes);
      all.period.add(sends.period);
    }
  }
  return all;
}

std::string limit_text(const SizeRange& sizes, std::string_view where, bool eager, Bytes stated) {
  return fmt::format(
      "Sends of {} {} {} for their receivers: the eager limit is {} {}, and the platform's is {}.",
      sizes.text(), where, eager ? "wait" : "do not wait", eager ? "below" : "at least",
      to_text(eager ? sizes.smallest : sizes.largest),
      stated == unlimited_bytes ? "unlimited" : to_text(stated));
}

class Guesses {
 public:
  explicit Guesses(const Inquiry& inquiry) : inquiry_{inquiry} {}

  void add_for(Transport Platform::*transport, std::string_view key, std::string_view where) {
    const Comparison& comparison = inquiry_.comparison;
    const Transport& stated = comparison.scenario.platform.*transport;
    for (const bool eager : {true, false}) {
      const Excess sends = suspicious_sends(comparison, stated.eager_limit, eager);
      if (sends.sizes.empty() || !inquiry_.matters(2 * inquiry_.cost(sends.time))) {
        continue;
      }
      const Bytes limit = eager ? after_first_byte(sends.sizes.smallest) : sends.sizes.largest;
      Platform& changed = add(sends, fmt::format("{}.eager_limit={}", key, spell(limit)),
                              limit_text(sends.sizes, where, eager, stated.eager_limit));
      (changed.*transport).eager_limit = limit;
    }
    const Excess& calls = comparison.by_family[static_cast<std::size_t>(Operation::send)];
    const bool in_calls = stated.progress == ProgressRule::in_calls;
    if (calls.sizes.largest > stated.eager_limit && (calls.time < 0s) == in_calls) {
      Platform& changed = add(
          {.sizes = {std::max(calls.sizes.smallest, stated.eager_limit + 1_B), calls.sizes.largest},
           .period = calls.period},
          fmt::format("{}.progress={}", key, in_calls ? "background" : "in-calls"),
          fmt::format("Large messages {} advance {}, unlike on the platform.", where,
                      in_calls ? "while ranks compute" : "only while ranks are inside MPI"));
      (changed.*transport).progress = in_calls ? ProgressRule::background : ProgressRule::in_calls;
    }
  }

  std::vector<Guess> all;

 private:
  Platform& add(const Excess& calls, std::string setting, std::string summary) {
    all.push_back({inquiry_.comparison.scenario.platform,
                   {.summary = std::move(summary),
                    .period = calls.period,
                    .sizes = calls.sizes,
                    .setting = std::move(setting)}});
    return all.back().platform;
  }

  const Inquiry& inquiry_;
};

std::vector<Guess> guesses_for(const Inquiry& inquiry) {
  const auto uses = [&](bool memory) {
    return std::ranges::any_of(inquiry.comparison.traffic.links.all(), [&](const LinkUse& link) {
      return (link.role == LinkRole::memory) == memory;
    });
  };
  Guesses guesses{inquiry};
  if (uses(false)) {
    guesses.add_for(&Platform::between_nodes, "network", "between nodes");
  }
  if (uses(true)) {
    guesses.add_for(&Platform::within_node, "within_node", "within a node");
  }
  return std::move(guesses.all);
}

}  // namespace

void find_protocol_mismatch(Inquiry& inquiry) {
  const Comparison& comparison = inquiry.comparison;
  // The wait for a held send is booked as the send's, but its effects can show in any call.
  if (!inquiry.matters(2 * inquiry.cost(inquiry.unexplained(Operation::send))) ||
      !inquiry.matters(inquiry.cost(inquiry.unexplained_in_network()))) {
    return;
  }
  std::vector<Guess> guesses = guesses_for(inquiry);
  if (guesses.empty()) {
    return;
  }
  const Misfits before = try_platform(comparison, comparison.scenario.platform, Operation::send);
  for (Guess& guess : guesses) {
    guess.misfits = try_platform(comparison, guess.platform, Operation::send);
    guess.removed = misfit_removed(before, guess.misfits, Operation::send);
  }
  Guess& best = *std::ranges::max_element(guesses, {}, &Guess::removed);
  if (best.removed < convincing_protocol) {
    return;
  }
  Finding& finding = best.finding;
  finding.seconds = inquiry.cost(inquiry.explain_by_trial(before, best.misfits));
  finding.advice = fmt::format(
      "Calibrate with the MPI settings of this run. --set {} removes {:.0f}% of the misfit.",
      finding.setting, 100 * best.removed);
  finding.figures = {{"misfit_removed", best.removed}};
  inquiry.report(std::move(finding));
}

}  // namespace gapsim::validation
