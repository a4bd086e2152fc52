// Writes a platform as SimGrid's XML. SMPI times a message as os + a lat + s / (b bw) + or, with
// the overheads and the factors a and b piecewise in the size s. They are chosen so that a lone
// message between two nodes takes what it takes in gapsim.

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "sim/base/staged_output.hpp"
#include "sim/base/text.hpp"
#include "sim/convert/format.hpp"
#include "sim/convert/text_output.hpp"

namespace gapsim::formats {
namespace {

constexpr double base_latency = 1e-6;  ///< Of the nearest route, which the factors multiply.
constexpr double least_latency = 1e-12;
constexpr double unlimited_rate = 1e18;
constexpr std::uint64_t smpi_header = 16;  ///< SMPI adds it to each message on the network.
constexpr std::uint64_t largest_setting = INT32_MAX;
/// Other topologies than the star are written route by route.
constexpr NodeId most_routed_nodes = 1024;

double rate_of(TimePerByte rate) { return std::min(rate.bytes_per_second(), unlimited_rate); }

/// In seconds, at a size in bytes.
struct Line {
  double fixed = 0;
  double per_byte = 0;

  [[nodiscard]] double at(double size) const { return fixed + per_byte * size; }
  Line operator-(const Line& other) const {
    return {fixed - other.fixed, per_byte - other.per_byte};
  }
};

/// Sizes over which every cost is a straight line.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  [[nodiscard]] Line fit(const auto& time_at) const {
    const std::uint64_t low = std::max<std::uint64_t>(first, 1);
    const double at_low = to_seconds(time_at(Bytes{low}));
    const double slope =
        last > low ? (to_seconds(time_at(Bytes{last})) - at_low) / static_cast<double>(last - low)
                   : 0;
    return {at_low - slope * static_cast<double>(low), slope};
  }
};

std::vector<Range> ranges_of(const Transport& transport) {
  std::set<std::uint64_t> starts{0, count(transport.eager_limit) + 1};
  if (transport.burst > 0_B) {
    starts.insert(count(transport.burst) + 1);
  }
  for (const Segment& segment : transport.segments) {
    starts.insert(count(segment.from));
  }
  starts.erase(1);
  std::vector<Range> ranges;
  for (auto start = starts.begin(); start != starts.lower_bound(largest_setting); ++start) {
    const auto next = std::next(start);
    ranges.push_back(
        {*start, next == starts.end() ? largest_setting : std::min(*next - 1, largest_setting)});
  }
  return ranges;
}

class Factors {
 public:
  explicit Factors(const Transport& transport) : transport_{transport} {
    for (const Range& range : ranges_of(transport)) {
      add(range);
    }
  }

  void write(TextFile& file) const {
    // Up to the eager limit a send returns at once, and its data moves before the receive is
    // posted.
    const std::uint64_t limit = std::min(count(transport_.eager_limit) + 1, largest_setting);
    file.print(R"(  <config>
    <prop id="network/model" value="SMPI"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/weight-S" value="0"/>
    <prop id="network/TCP-gamma" value="1e30"/>
    <prop id="smpi/async-small-thresh" value="{0}"/>
    <prop id="smpi/send-is-detached-thresh" value="{0}"/>
)",
               limit);
    for (const auto& [name, pieces] : settings_) {
      file.print("    <prop id=\"smpi/{}\" value=\"{}\"/>\n", name, fmt::join(pieces, ";"));
    }
    file.print("  </config>\n");
  }

  /// The link latency that gives the smallest messages this time.
  [[nodiscard]] double latency_for(double seconds) const { return seconds / small_latency_factor_; }
  [[nodiscard]] bool exact() const { return exact_; }

 private:
  void add(const Range& range) {
    const auto fit = [&](Duration MessageCost::*part) {
      // SMPI charges no overhead to a blocking message above the limit.
      return Bytes{range.first} > transport_.eager_limit
                 ? Line{}
                 : range.fit([&](Bytes size) { return transport_.cost(size).*part; });
    };
    const Line send = fit(&MessageCost::send_overhead);
    const Line after_send =
        range.fit([&](Bytes size) { return transport_.one_way_time(size); }) - send;
    Line receive = fit(&MessageCost::receive_overhead);

    // Nothing overlaps in SMPI, so the receive gives up what passes during the flight.
    Line flight = after_send - receive;
    flight.per_byte = std::max(flight.per_byte, fit(&MessageCost::wire).per_byte);
    flight.fixed = std::max(flight.fixed, flight.per_byte * smpi_header + 2 * least_latency);
    if (const Line rest = after_send - flight;
        Bytes{range.first} <= transport_.eager_limit &&
        std::min(rest.at(static_cast<double>(range.first)),
                 rest.at(static_cast<double>(range.last))) >= 0) {
      receive = rest;
    }
    add_overhead("os", range, send);
    add_overhead("ois", range, fit(&MessageCost::isend_overhead));
    add_overhead("or", range, receive);
    add_factors(range, after_send - receive);
  }

  void add_overhead(const char* name, const Range& range, const Line& line) {
    settings_[name].push_back(
        fmt::format("{}:{:.9g}:{:.9g}", boundary(range, 0), line.fixed, line.per_byte));
  }

  /// Factors must be positive. If the line's would not be, it is turned about its middle.
  void add_factors(const Range& range, const Line& flight) {
    const double middle = std::sqrt(static_cast<double>((range.first + 1) * range.last));
    const double time = std::max(flight.at(middle), 2 * least_latency);
    const double per_byte =
        std::clamp(flight.per_byte, 1 / unlimited_rate,
                   std::max((time - least_latency) / (middle + smpi_header), 1 / unlimited_rate));
    exact_ = exact_ && std::abs(per_byte - flight.per_byte) < 1e-15 && time == flight.at(middle);
    const double latency_factor =
        std::max(time - per_byte * (middle + smpi_header), least_latency) / base_latency;
    small_latency_factor_ = range.first == 0 ? latency_factor : small_latency_factor_;
    const std::uint64_t from = boundary(range, smpi_header);
    settings_["lat-factor"].push_back(fmt::format("{}:{:.9g}", from, latency_factor));
    settings_["bw-factor"].push_back(
        fmt::format("{}:{:.9g}", from, 1 / (per_byte * rate_of(transport_.wire_rate()))));
  }

  /// A piece applies strictly above its boundary.
  static std::uint64_t boundary(const Range& range, std::uint64_t header) {
    return range.first == 0 ? 0 : range.first - 1 + header;
  }

  const Transport& transport_;
  std::map<std::string, std::vector<std::string>> settings_;
  double small_latency_factor_ = 1;
  bool exact_ = true;
};

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    escaped += std::string_view{"<>&\"'"}.find(letter) == std::string_view::npos
                   ? std::string{letter}
                   : fmt::format("&#{};", int{letter});
  }
  return escaped;
}

class Writer {
 public:
  Writer(const Platform& platform, const Factors& factors, TextFile& file)
      : platform_{platform}, factors_{factors}, file_{file} {}

  void write() {
    const bool star = platform_.topology == nullptr;
    file_.print(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
)");
    factors_.write(file_);
    file_.print("  <zone id=\"machine\" routing=\"{}\">\n", star ? "Cluster" : "Full");
    write_nodes();
    star ? write_star() : write_routes();
    for (std::size_t node = 0; node < names_.size(); ++node) {
      file_.print(R"(    <route src="{0}" dst="{0}" symmetrical="NO">)"
                  "<link_ctn id=\"within-{1}\"/></route>\n",
                  names_[node], node);
    }
    file_.print("  </zone>\n</platform>\n");
  }

 private:
  void link(const std::string& name, double rate, double latency, const char* sharing) {
    file_.print(R"(    <link id="{}" bandwidth="{:.9g}Bps" latency="{:.9g}s" sharing_policy="{}"/>)"
                "\n",
                name, rate, latency, sharing);
  }

  void write_nodes() {
    const MessageCost far = platform_.between_nodes.cost(1_B);
    const Duration flight =
        platform_.within_node.one_way_time(1_B) - far.send_overhead - far.receive_overhead;
    for (const NodeGroup& group : platform_.nodes) {
      for (NodeId member = 0; member < group.count; ++member) {
        const auto node = static_cast<NodeId>(names_.size());
        names_.push_back(xml_text(platform_.node_name(node)));
        file_.print("    <host id=\"{}\" speed=\"{:.9g}f\" core=\"{}\"/>\n", names_.back(),
                    group.flop_rate.per_second, group.cores);
        link(fmt::format("within-{}", node), rate_of(platform_.within_node.wire_rate()),
             factors_.latency_for(std::max(to_seconds(flight), 0.0)), "FATPIPE");
      }
    }
  }

  void write_star() {
    for (std::size_t node = 0; node < names_.size(); ++node) {
      link(fmt::format("port-{}", node), rate_of(platform_.between_nodes.wire_rate()),
           base_latency / 2, "SPLITDUPLEX");
      file_.print("    <host_link id=\"{0}\" up=\"port-{1}_UP\" down=\"port-{1}_DOWN\"/>\n",
                  names_[node], node);
    }
  }

  void for_each_route(const auto& action) {
    Route route;
    for (NodeId from = 0; from < std::ssize(names_); ++from) {
      for (NodeId to = 0; to < std::ssize(names_); ++to) {
        if (from != to) {
          platform_.topology->find_route(from, to, route);
          action(from, to, route);
        }
      }
    }
  }

  /// A route's latency, and the rate of its unshared links, lie on one more link that it never
  /// fills.
  void write_routes() {
    std::set<LinkId> shared;
    std::map<std::pair<Duration, TimePerByte>, std::size_t> flights;
    for_each_route([&](NodeId, NodeId, const Route& route) {
      for (const Hop& hop : route.hops) {
        if (shared.insert(hop.link).second) {
          link(fmt::format("l{}", hop.link), rate_of(hop.rate), 0, "SHARED");
        }
      }
      if (flights.emplace(std::pair{route.extra_latency, route.slowest}, flights.size()).second) {
        link(fmt::format("flight-{}", flights.size() - 1),
             rate_of(std::max(route.slowest, platform_.between_nodes.wire_rate())),
             base_latency + factors_.latency_for(to_seconds(route.extra_latency)), "FATPIPE");
      }
    });
    for_each_route([&](NodeId from, NodeId to, const Route& route) {
      file_.print(R"(    <route src="{}" dst="{}" symmetrical="NO"><link_ctn id="flight-{}"/>)",
                  names_[from], names_[to], flights.at({route.extra_latency, route.slowest}));
      for (const Hop& hop : route.hops) {
        file_.print(R"(<link_ctn id="l{}"/>)", hop.link);
      }
      file_.print("</route>\n");
    });
  }

  const Platform& platform_;
  const Factors& factors_;
  TextFile& file_;
  std::vector<std::string> names_;
};

}  // namespace

void write_simgrid(const Platform& platform, const Job& job) {
  if (platform.topology != nullptr && platform.node_count() > most_routed_nodes) {
    throw InputError{platform.nodes_location,
                     fmt::format("every route of a topology is written out, for at most {} nodes",
                                 most_routed_nodes),
                     "keep the nodes that the job uses, as in '--set nodes.count=256'"};
  }
  StagedOutput output{job.output, StagedOutput::Kind::file};
  const Factors factors{platform.between_nodes};
  TextFile file{output.path()};
  Writer{platform, factors, file}.write();
  file.close();
  output.commit();
  job.remarks.say(
      "SMPI has no gap g and one set of factors, which are those between nodes; collective rules, "
      "relative speeds, storage and memory rates are left out");
  if (!factors.exact()) {
    job.remarks.say(
        "some sizes would need a negative latency or bandwidth in SMPI; each such range is exact "
        "only at its middle");
  }
}

}  // namespace gapsim::formats
