// A SimGrid XML file as it is: its hosts are the nodes, and its routes the routes.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <mutex>
#include <sstream>

#include "sim/base/text.hpp"
#include "sim/platform/topologies/registry.hpp"
#include "sim/platform/topologies/xml_process.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

/// Moves the line number out of "Parse error at FILE:LINE: reason".
InputError load_error(const fs::path& file, std::string_view reason) {
  Location where{file.string()};
  if (const std::size_t copy = reason.find("/proc/self/fd/"); copy != std::string_view::npos) {
    const std::string_view rest =
        reason.substr(std::min(reason.find(':', copy), reason.size() - 1) + 1);
    if (const auto number = std::from_chars(rest.begin(), rest.end(), where.line);
        number.ec == std::errc{}) {
      reason = {number.ptr, rest.end()};
      reason.remove_prefix(std::min(reason.find_first_not_of(": "), reason.size()));
    }
  }
  constexpr std::size_t longest = 400;
  return {where, fmt::format("SimGrid cannot load the platform: {}", reason.substr(0, longest)),
          "correct the file; it must be a platform of version 4 or 4.1, with its DOCTYPE line"};
}

class XmlTopology final : public Topology {
 public:
  explicit XmlTopology(const fs::path& file) : file_{file}, process_{file} {
    try {
      for (auto left = std::stoul(process_.read_line()); left > 0; --left) {
        add_host(process_.read_line());
      }
      std::istringstream wattages{process_.read_line()};
      for (double idle = 0, full = 0; wattages >> idle >> full;) {
        link_power_.push_back({idle, full - idle});
      }
    } catch (const SimGridFailure& failure) {
      throw load_error(file, failure.what());
    }
    if (names_.empty()) {
      throw InputError{{file_}, "the platform has no hosts", "add a <host> or a <cluster>"};
    }
  }

  [[nodiscard]] const std::vector<NodeGroup>& hosts() const { return hosts_; }
  [[nodiscard]] const std::vector<LinkPower>& link_power() const { return link_power_; }

  void find_route(NodeId from, NodeId to, Route& route) const override {
    std::istringstream answer;
    try {
      answer.str(ask(fmt::format("route {} {}", from, to)));
    } catch (const SimGridFailure& failure) {
      throw InputError{
          {file_},
          fmt::format("no route from {} to {}: {}", names_[from], names_[to], failure.what()),
          "add the route to the file, or keep ranks off these hosts with a hostfile"};
    }
    double seconds = 0;
    answer >> seconds;
    route.hops.clear();
    route.slowest = {};
    route.extra_latency = from_seconds(seconds);
    LinkId link = 0;
    double bandwidth = 0;
    for (bool shared = false; answer >> link >> bandwidth >> shared;) {
      const auto rate = TimePerByte::from_bytes_per_second(bandwidth);
      route.slowest = std::max(route.slowest, rate);
      if (shared && std::ranges::find(route.hops, link, &Hop::link) == route.hops.end()) {
        route.hops.push_back({link, rate});
      }
    }
  }

  /// Only all routes together could tell, and some may be missing.
  [[nodiscard]] bool is_transparent(TimePerByte /*rate*/) const override { return false; }

  [[nodiscard]] std::string link_name(LinkId link) const override {
    return ask(fmt::format("link {}", link)).substr(1);
  }

 private:
  void add_host(const std::string& line) {
    std::istringstream words{line};
    NodeGroup host{.count = 0};
    std::string name;
    double idle = 0;
    double epsilon = 0;
    double full = 0;
    words >> host.cores >> host.flop_rate.per_second >> idle >> epsilon >> full;
    std::getline(words >> std::ws, name);
    if (host.cores < 1 || host.cores > max_cores) {
      throw SimGridFailure{fmt::format("host {} must have 1 to {} cores", name, max_cores)};
    }
    if (idle >= 0) {
      host.power = {.base = idle, .wake = epsilon - idle, .compute = (full - epsilon) / host.cores};
    }
    if (hosts_.empty() || hosts_.back().cores != host.cores || hosts_.back().power != host.power ||
        hosts_.back().flop_rate != host.flop_rate) {
      hosts_.push_back(host);
    }
    ++hosts_.back().count;
    hosts_.back().names.push_back(name);
    names_.push_back(name);
  }

  std::string ask(const std::string& question) const {
    const std::scoped_lock lock{mutex_};
    return process_.ask(question);
  }

  std::string file_;
  mutable std::mutex mutex_;
  mutable XmlProcess process_;
  std::vector<NodeGroup> hosts_;
  std::vector<std::string> names_;
  std::vector<LinkPower> link_power_;
};

}  // namespace

Wiring read_simgrid_xml(const TopologySection& section) {
  section.field.allow_keys({"kind", "file"});
  const Field& name = section.field.at("file", "cluster.xml");
  const fs::path file = name.from_option ? fs::path{name.text()} : section.directory / name.text();
  if (std::error_code unreadable; !fs::is_regular_file(file, unreadable)) {
    name.refuse(fmt::format("names '{}', which is not a file", printable(file.string())),
                "give the path of a SimGrid XML file, from the folder of this platform");
  }
  const auto topology = std::make_shared<XmlTopology>(file);
  section.require_room(Platform{.nodes = topology->hosts()}.node_count());
  return {topology, topology->hosts(),
          fmt::format("{{kind: simgrid, file: {}}}", yaml_scalar(fs::absolute(file).string())),
          topology->link_power()};
}

}  // namespace gapsim
