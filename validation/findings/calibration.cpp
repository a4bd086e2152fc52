// What is left when nothing more particular explains it: the platform is not this machine as it
// was during the run.

#include <fmt/core.h>

#include "validation/findings/suspect.hpp"
#include "validation/findings/validation.hpp"

namespace gapsim::validation {
namespace {

void check_messages(Inquiry& inquiry) {
  const Comparison& comparison = inquiry.comparison;
  const Seconds unexplained = inquiry.unexplained_in_network();
  // A machine in its calibrated state also strays by some percent from the fitted times. A user
  // who sets a stricter threshold wants to hear of that too.
  const double stray = inquiry.threshold < ValidationOptions{}.threshold ? 0 : 0.1;
  const Seconds usual = stray * comparison.traffic.slowdown().exposure;
  if (!inquiry.matters(inquiry.cost(unexplained)) || std::chrono::abs(unexplained) < usual) {
    return;
  }
  const Ledger& own = comparison.own_errors;
  std::size_t worst = 0;
  for (std::size_t size = 0; size < size_classes; ++size) {
    if (own.by_size[size].error / unexplained < own.by_size[worst].error / unexplained) {
      worst = size;
    }
  }
  const Account& calls = own.by_size[worst];
  Finding finding{
      .seconds = inquiry.cost(inquiry.explain_in_network(unexplained)),
      .summary = fmt::format("Communication is {} than on the platform.",
                             unexplained > 0s ? "slower" : "faster"),
      .advice =
          "Calibrate again with this run's launcher, binding and MPI settings. If the error "
          "stays, the program meets what a benchmark does not, such as cold caches.",
      .view = View::message_times};
  if (const std::optional<Suspect> suspect = locate_slowdown(comparison)) {
    suspect->describe(finding);
  }
  if (calls.calls > 0) {
    finding.sizes = own.sizes[worst];
    finding.summary += fmt::format(
        " Calls that move {} matter most: on average each takes {} {}.", finding.sizes.text(),
        time_text(std::chrono::abs(calls.error) / static_cast<double>(calls.calls)),
        calls.error < 0s ? "more" : "less");
  }
  inquiry.report(std::move(finding));
}

void check_computation(Inquiry& inquiry) {
  const Account& computation = inquiry.comparison.errors.computation;
  if (inquiry.matters(inquiry.cost(computation.error))) {
    inquiry.report({.seconds = inquiry.cost(computation.error),
                    .summary = fmt::format("The platform's nodes compute for {} the real ones.",
                                           slowdown_text(computation.error / computation.measured)),
                    .advice = "To describe the machine of this run, give its nodes the speed 1x.",
                    .view = View::parts});
  }
}

void check_files(Inquiry& inquiry) {
  const Seconds excess = inquiry.unexplained(Operation::file_read) +
                         inquiry.unexplained(Operation::file_write) +
                         inquiry.unexplained(Operation::file_control);
  if (inquiry.matters(inquiry.cost(excess))) {
    inquiry.report({.seconds = inquiry.cost(excess),
                    .summary = fmt::format("File accesses are {} than on the platform.",
                                           excess > 0s ? "slower" : "faster"),
                    .advice = "Correct the platform's storage section. Without one, accesses take "
                              "their recorded time.",
                    .view = View::parts});
  }
}

}  // namespace

void find_miscalibration(Inquiry& inquiry) {
  check_messages(inquiry);
  check_computation(inquiry);
  check_files(inquiry);
}

}  // namespace gapsim::validation
