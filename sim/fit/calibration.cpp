#include "sim/fit/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text.hpp"
#include "sim/fit/statistics.hpp"
#include "sim/platform/topologies/star.hpp"

namespace gapsim::fit {
namespace {

constexpr double doubtful_error = 0.15;
constexpr double doubtful_scatter = 0.5;
constexpr double hopeless_error = 0.6;

int whole_fact(const SampleSet& set, std::string_view key, int otherwise, int most) {
  return static_cast<int>(std::clamp<double>(set.number(key).value_or(otherwise), 1, most));
}

bool is_crowded(const SampleSet& set) {
  return set.number("machine_ranks") > set.number("machine_cores");
}

void read_tcp(const SampleSet& set, Transport& transport, std::vector<std::string>& warnings) {
  const std::string control = set.fact("tcp");
  if (control.empty()) {
    return;
  }
  transport.tcp = control.starts_with("bbr") ? Tcp::bbr : Tcp::cubic;
  transport.mss = to_bytes(std::clamp(set.number("tcp_mss").value_or(to_number(transport.mss)),
                                      to_number(least_mss), to_number(largest_mss)));
  if (const std::string_view used = tcp_names[static_cast<std::size_t>(transport.tcp)];
      used != control) {
    warnings.push_back(fmt::format("TCP's congestion control is '{}', and is modelled as {}",
                                   printable(control), used));
  }
}

std::optional<FittedTransport> fit_scope(const SampleSet& set, Scope scope,
                                         std::vector<std::string>& warnings) {
  Timings timings{set, scope};
  if (const std::size_t sizes = timings.one_way().size(); sizes < fewest_sizes) {
    if (sizes > 0) {
      warnings.push_back(fmt::format("round trips {} were timed at only {}, too few to fit",
                                     title_of(scope), counted(sizes, "size")));
    }
    return {};
  }
  const Behaviour seen = observe(timings);
  Transport transport = fit_transport(timings, seen);
  if (scope == Scope::between_nodes) {
    read_tcp(set, transport, warnings);
  }
  const FitQuality quality = judge_fit(timings, seen, transport);
  const std::string noise =
      fmt::format("round trips {} scatter by {:.0f}% and miss their fit by {:.0f}%",
                  title_of(scope), 100 * quality.scatter, 100 * quality.round_trip);
  if (!(quality.round_trip < hopeless_error)) {
    throw InputError{{set.source},
                     "the machine is too noisy to fit: " + noise,
                     "stop other work, give each rank a core of its own, or raise --budget"};
  }
  if (quality.round_trip > doubtful_error || quality.scatter > doubtful_scatter) {
    warnings.push_back("the machine is noisy, so trust these values little: " + noise +
                       "; stop other work, or raise --budget");
  }
  std::vector<Verdict> verdicts = reach_verdicts({set, timings, seen, transport});
  return FittedTransport{std::move(timings), seen, std::move(transport), quality,
                         std::move(verdicts)};
}

/// The time per byte of all the messages together.
TimePerByte combined_rate(const Behaviour& seen, const Sharing& sharing) {
  return {1e12 * seen.lone.y * sharing.slowdown / (std::max(seen.lone.x, 1.0) * sharing.messages)};
}

void add_shared_capacities(const SampleSet& set, const FittedTransport& fitted,
                           Platform& platform) {
  const Behaviour& seen = fitted.seen;
  if (fitted.timings.scope == Scope::within_node) {
    // Ranks that share cores slow each other without any help from the memory.
    const std::optional<Sharing>& most =
        seen.pairs && !is_crowded(set) ? seen.pairs : seen.exchange;
    const bool copies_in_parallel = fitted.transport.rendezvous == Rendezvous::get;
    if (most && most->is_contended() && (copies_in_parallel || most->messages > 2)) {
      platform.memory_rate = combined_rate(seen, *most);
    }
  } else if (seen.shared_interface) {
    const TimePerByte rate = combined_rate(seen, *seen.shared_interface);
    if (1.25 * rate.picoseconds < fitted.transport.wire_rate().picoseconds) {
      platform.topology = make_star(rate);
      platform.topology_yaml =
          fmt::format("{{kind: star, bandwidth: {:.4g}MB/s}}", rate.bytes_per_second() / 1e6);
    }
  }
}

void choose_collectives(std::string_view library, Platform& platform) {
  const std::string_view name = library.starts_with("Open MPI")                   ? "openmpi-4.1"
                                : library.find("MPICH") != std::string_view::npos ? "mpich"
                                                                                  : "";
  const auto presets = collective_presets();
  if (const auto found = std::ranges::find(presets, name, &CollectivePreset::name);
      found != presets.end()) {
    platform.collectives.preset = &*found;
  }
}

/// At the largest size; 0 if none was measured.
TimePerByte rate_of(const Curve& times) {
  return {times.empty() || times.back().x <= 0 ? 0 : 1e12 * times.back().y / times.back().x};
}

Platform assemble(const SampleSet& set, const std::vector<FittedTransport>& transports,
                  const Extent& extent) {
  const bool spans_nodes = transports.front().timings.scope == Scope::between_nodes;
  const bool shares_node = transports.back().timings.scope == Scope::within_node;
  Platform platform{.source = set.source,
                    .between_nodes = transports.front().transport,
                    .within_node = transports.back().transport};
  NodeGroup& nodes = platform.nodes.emplace_back();
  nodes.count = extent.nodes.value_or(whole_fact(set, "nodes", spans_nodes ? 2 : 1, max_nodes));
  nodes.cores =
      extent.cores.value_or(whole_fact(set, "ranks_per_node", shares_node ? 2 : 1, max_cores));
  if (const auto rate = set.number("flop_rate"); rate > 0) {
    nodes.flop_rate = {*rate};
  }
  const Timings local{set, Scope::within_node};
  platform.reduction_rate = rate_of(local.by_size(Experiment::reduce));
  platform.self_copy_rate = rate_of(local.by_size(Experiment::self_copy));
  for (const FittedTransport& fitted : transports) {
    add_shared_capacities(set, fitted, platform);
  }
  choose_collectives(set.fact("mpi"), platform);
  return platform;
}

void warn_of_gaps(const FittedTransport& fitted, const Platform& platform,
                  std::vector<std::string>& warnings) {
  const Behaviour& seen = fitted.seen;
  const bool between = fitted.timings.scope == Scope::between_nodes;
  const std::string_view where = title_of(fitted.timings.scope);
  if (fitted.timings.gaps().empty()) {
    warnings.push_back(fmt::format("g was not measured {}, and is left at 0", where));
  }
  if (fitted.timings.of(Experiment::send).empty() ||
      fitted.timings.of(Experiment::receive).empty()) {
    warnings.push_back(fmt::format("an overhead was not measured {}, and is part of L", where));
  }
  if (fitted.quality.receive_overhead > 2 * doubtful_error) {
    warnings.push_back(
        fmt::format("late receives {} do not fit within the round trips, so the split between L "
                    "and o is uncertain",
                    where));
  }
  if (seen.eager && !seen.moves_while_sender_sleeps) {
    warnings.push_back(
        fmt::format("progress was not tested {}, and is left at its default", where));
  }
  if (!seen.eager) {
    warnings.push_back(fmt::format("no eager limit was found {} at the sizes tried", where));
  }
  for (const auto& [name, limit] : {std::pair{"eager", seen.eager}, {"inline", seen.inlined}}) {
    if (limit && !limit->is_exact()) {
      warnings.push_back(fmt::format("the {} limit {} lies between {} B and {} B", name, where,
                                     limit->passed, limit->refused));
    }
  }
  if (between && !seen.fan_out_first && platform.node_count() > 2) {
    warnings.emplace_back("'streams' takes 3 nodes to measure, and is left at 1");
  }
}

/// One experiment shows that a link is shared but not where it lies, so this only suggests a shape.
void warn_of_shared_links(const SampleSet& set, Calibration& calibration) {
  const FittedTransport& network = calibration.transports.front();
  const std::optional<Sharing>& pairs = network.seen.pairs;
  // Ranks that take turns on a core lose time of their own.
  constexpr double beyond_scheduling = 1.6;
  if (network.timings.scope != Scope::between_nodes || !pairs || !pairs->is_contended() ||
      (is_crowded(set) && pairs->slowdown < beyond_scheduling)) {
    return;
  }
  const TimePerByte rate = combined_rate(network.seen, *pairs);
  calibration.warnings.push_back(fmt::format(
      "the two halves of the nodes share {} between them, which a star does not model; if each "
      "half is on one switch, add 'topology: {{kind: switches, count: 2, uplink: {:.4g}MB/s}}'",
      to_text(rate), rate.bytes_per_second() / 1e6));
}

void warn_of_setup(const SampleSet& set, Calibration& calibration) {
  std::vector<std::string>& warnings = calibration.warnings;
  if (calibration.transports.size() == 1) {
    warnings.emplace_back(
        calibration.transports[0].timings.scope == Scope::within_node
            ? "all ranks were on one node, so 'network' holds the values within a node"
            : "no two ranks shared a node, so messages within one take the network's values");
  }
  if (is_crowded(set)) {
    warnings.push_back(fmt::format(
        "{} ranks shared {}; idle ranks slept, but {} may show the scheduler and not the network",
        set.fact("machine_ranks"), counted(whole_fact(set, "machine_cores", 1, max_cores), "core"),
        set.number("machine_cores") < 2 ? "every timing" : "the contention experiment"));
  }
  if (const auto lost = set.number("noise_share"); lost > doubtful_error) {
    warnings.push_back(
        fmt::format("other work took {:.0f}% of the measuring core; stop it, and calibrate again",
                    100 * *lost));
  }
  if (set.number("ranks") && !set.number("finished_after_s")) {
    warnings.emplace_back("the measurement was cut short");
  }
}

Noise measured_noise(const SampleSet& set) {
  const double longest = std::clamp(set.number("longest_detour_s").value_or(0), 0.0, 1e5);
  return {.detour_share =
              std::clamp(set.number("noise_share").value_or(0), 0.0, Noise::most_detour_share),
          .longest_detour = std::max(from_seconds(longest), Noise::shortest_detour)};
}

std::vector<std::pair<std::string, std::string>> list_facts(const SampleSet& set) {
  std::vector<std::pair<std::string, std::string>> facts;
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) {
      facts.emplace_back(label, value);
    }
  };
  std::string library = set.fact("mpi").substr(0, set.fact("mpi").find(','));
  std::ranges::replace(library, '\t', ' ');
  add("samples", set.source);
  add("measured by", set.fact("tool"));
  add("measured on", set.fact("host"));
  add("date", set.fact("date"));
  add("MPI", library);
  if (const auto share = set.number("noise_share")) {
    add("system noise",
        fmt::format("{:.2f}% of a core, at most {} at a time", 100 * *share,
                    time_text(std::min(set.number("longest_detour_s").value_or(0), 1e5))));
  }
  return facts;
}

}  // namespace

Calibration calibrate(const SampleSet& set, const Extent& extent) {
  Calibration calibration{.facts = list_facts(set)};
  for (const Scope scope : {Scope::between_nodes, Scope::within_node}) {
    if (auto fitted = fit_scope(set, scope, calibration.warnings)) {
      calibration.transports.push_back(std::move(*fitted));
    }
  }
  if (calibration.transports.empty()) {
    throw InputError{{set.source},
                     fmt::format("a fit needs round trips at {} sizes or more", fewest_sizes),
                     "calibrate again, on two ranks or more and with a larger --budget"};
  }
  calibration.platform = assemble(set, calibration.transports, extent);
  calibration.platform.noise = measured_noise(set);
  warn_of_setup(set, calibration);
  warn_of_shared_links(set, calibration);
  for (const FittedTransport& fitted : calibration.transports) {
    warn_of_gaps(fitted, calibration.platform, calibration.warnings);
  }
  return calibration;
}

}  // namespace gapsim::fit
