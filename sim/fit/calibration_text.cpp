#include <fmt/core.h>

#include "sim/base/text.hpp"
#include "sim/base/wrap.hpp"
#include "sim/fit/calibration.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim::fit {
namespace {

constexpr int digits = 4;

std::string comment(std::string_view text) { return wrapped(printable(text), "# ", "#   "); }

}  // namespace

std::string_view title_of(Scope scope) {
  return scope == Scope::between_nodes ? "between nodes" : "within a node";
}

std::string describe(const FitQuality& quality) {
  std::string text =
      fmt::format("round trips {:.1f}% (at sizes left out)", 100 * quality.round_trip);
  const auto add = [&](std::string_view name, const std::optional<double>& error) {
    text += error ? fmt::format(", {} {:.1f}%", name, 100 * *error) : "";
  };
  add("send overhead", quality.send_overhead);
  add("receive overhead", quality.receive_overhead);
  add("trains", quality.train);
  return text;
}

std::vector<std::pair<std::string, std::string>> headline_figures(const FittedTransport& fitted) {
  const Transport& transport = fitted.transport;
  const Segment& smallest = transport.segments.front();
  const std::string overlap = smallest.overlap.fixed > 0s
                                  ? fmt::format(" ({} in flight)", to_text(smallest.overlap.fixed))
                                  : "";
  return {{"empty message", to_text(transport.one_way_time(0_B))},
          {"L", to_text(smallest.latency.fixed)},
          {"o, send + receive", fmt::format("{} + {}{}", to_text(smallest.send_overhead.fixed),
                                            to_text(smallest.receive_overhead.fixed), overlap)},
          {"g", fitted.timings.gaps().empty() ? "not measured" : to_text(smallest.gap)},
          {"bandwidth, 1/G", to_text(transport.wire_rate())},
          {"eager limit",
           fitted.seen.eager ? fmt::format("{} B", count(transport.eager_limit)) : "not found"},
          {"median error", fmt::format("{:.1f}% up to {}", 100 * fitted.quality.round_trip,
                                       size_text(fitted.timings.one_way().back().x))}};
}

std::string platform_text(const Calibration& calibration) {
  std::string text = comment("Fitted by gapsim calibrate.");
  for (const auto& [label, value] : calibration.facts) {
    text += comment(fmt::format("{}: {}", label, value));
  }
  for (const FittedTransport& fitted : calibration.transports) {
    text += comment(fmt::format("median error {}, up to {}: {}", title_of(fitted.timings.scope),
                                size_text(fitted.timings.one_way().back().x),
                                describe(fitted.quality)));
  }
  for (const std::string& warning : calibration.warnings) {
    text += comment("note: " + warning);
  }
  return text + "\n" + to_yaml(calibration.platform, digits);
}

}  // namespace gapsim::fit
