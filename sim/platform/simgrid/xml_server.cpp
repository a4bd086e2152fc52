// Loads one SimGrid XML platform and answers questions about it. It is a process of its own because
// SimGrid aborts on many faulty files and routes, and holds only one such platform in a process.
//
// It first prints the number of hosts, and "CORES FLOPS IDLE_WATTS EPSILON_WATTS FULL_WATTS NAME"
// for each, with -1 for no wattage. One more line has "IDLE_WATTS FULL_WATTS" of every link, or
// nothing if no link has any. Then it answers each line:
//   route FROM TO   EXTRA_SECONDS, then "LINK BYTES_PER_SECOND SHARED" for each link
//   link LINK       the link's name
// An answer that begins with '!' gives the reason for a failure.

#include <fmt/core.h>
#include <simgrid/kernel/routing/DragonflyZone.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <unordered_map>

#include "sim/base/files.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/simgrid/routes.hpp"

namespace gapsim {
namespace {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;

constexpr std::size_t max_hosts = 1 << 18;

/// <config> sets options of SimGrid's own models, often ones that no longer exist. Line numbers
/// are kept.
std::string without_config(std::string xml) {
  for (std::size_t at = xml.find('<'); at != std::string::npos; at = xml.find('<', at + 1)) {
    if (xml.compare(at, 4, "<!--") == 0) {
      at = std::min(xml.find("-->", at), xml.size());
    } else if (xml.compare(at, 7, "<config") == 0) {
      const std::size_t tag_end = std::min(xml.find('>', at), xml.size() - 1);
      const std::size_t end =
          xml[tag_end - 1] == '/' ? tag_end : xml.find('>', xml.find("</config", at));
      for (; end != std::string::npos && at <= end; ++at) {
        xml[at] = xml[at] == '\n' ? '\n' : ' ';
      }
      at = end == std::string::npos ? at : end;
    }
  }
  return xml;
}

/// Adds up ranges such as radical="0-99,200-299", which SimGrid would spell out host by host.
void check_cluster_sizes(const std::string& xml) {
  double hosts = 0;
  for (std::size_t at = 0; (at = xml.find("radical", at)) != std::string::npos; ++at) {
    constexpr std::size_t longest = 4096;
    std::istringstream ranges{
        xml.substr(std::min(xml.find_first_of("'\"", at), xml.size()), longest)};
    ranges.ignore();
    for (double first = 0, last = 0; ranges >> first; ranges.ignore(ranges.peek() == ',' ? 1 : 0)) {
      hosts += ranges.peek() == '-' && ranges.ignore() >> last ? last - first + 1 : 1;
    }
  }
  if (hosts > max_hosts) {
    throw std::length_error{"its clusters go past the limit of " + counted(max_hosts, "host")};
  }
}

void load(const s4u::Engine& engine, const std::filesystem::path& file) {
  const std::string copy = fmt::format("/proc/self/fd/{}", memfd_create("platform", 0));
  const std::string xml = without_config(read_text(file, "platform"));
  check_cluster_sizes(xml);
  std::ofstream{copy} << xml;
  std::filesystem::current_path(file.parent_path());  // Where the files that it names are.
  engine.load_platform(copy);
  engine.seal_platform();
}

/// The first state of a property such as "100:120:200, 90:100:170"; nothing if it is absent.
std::vector<double> wattages(const char* property, const std::string& owner, std::size_t most) {
  std::vector<double> watts;
  if (property == nullptr) {
    return watts;
  }
  std::istringstream state{std::string{property, std::strcspn(property, ",")} + ":"};
  char colon = ':';
  for (double value = 0; colon == ':' && state >> value >> colon;) {
    watts.push_back(value);
  }
  if (!state.eof() || watts.size() < 2 || watts.size() > most || watts.front() < 0 ||
      !std::ranges::is_sorted(watts)) {
    throw std::invalid_argument{fmt::format(
        "{} has the wattage '{}', which is not rising numbers such as 100:200", owner, property)};
  }
  return watts;
}

std::string host_wattage(const s4u::Host& host) {
  const auto watts = wattages(host.get_property("wattage_per_state"), host.get_name(), 3);
  return watts.empty() ? "-1 -1 -1"
                       : fmt::format("{} {} {}", watts[0], watts[watts.size() - 2], watts.back());
}

class Server {
 public:
  explicit Server(const s4u::Engine& engine) : hosts_{engine.get_all_hosts()} {
    for (s4u::Host* host : hosts_) {
      std::vector<s4u::Host*>& members = zone_hosts_[host->get_netpoint()->get_englobing_zone()];
      members.resize(std::max(members.size(), host->get_netpoint()->id() + 1));
      members[host->get_netpoint()->id()] = host;
    }
    check_dragonflies();
    std::erase_if(hosts_, [](const s4u::Host* host) { return host->get_speed() <= 0; });
    std::ranges::sort(hosts_, [](const s4u::Host* a, const s4u::Host* b) {
      return strverscmp(a->get_cname(), b->get_cname()) < 0;
    });
    links_ = engine.get_all_links();
    for (const s4u::Link* link : links_) {
      link_ids_.emplace(link, link_ids_.size());
    }
  }

  void list_hosts() const {
    std::string hosts;
    for (const s4u::Host* host : hosts_) {
      hosts += fmt::format("{} {} {} {}\n", host->get_core_count(), host->get_speed(),
                           host_wattage(*host), printable(host->get_name()));
    }
    std::string links;
    bool powered = false;
    for (const s4u::Link* link : links_) {
      auto watts = wattages(link->get_property("wattage_range"), link->get_name(), 2);
      powered = powered || !watts.empty();
      watts.resize(2);
      links += fmt::format(" {} {}", watts[0], watts[1]);
    }
    std::cout << hosts_.size() << '\n' << hosts << (powered ? links : " ") << '\n';
  }

  std::string route(std::size_t from, std::size_t to) {
    if (!nearest_) {
      nearest_ = nearest_latency();
    }
    const std::optional<double> latency = find(from, to);
    if (!latency) {
      throw std::invalid_argument{"the file gives none"};
    }
    std::string answer = fmt::format("{}", std::max(*latency - *nearest_, 0.0));
    for (const s4u::Link* link : route_) {
      if (link->get_bandwidth() < 1) {
        throw std::invalid_argument{"link " + link->get_name() + " has no bandwidth"};
      }
      answer += fmt::format(" {} {} {:d}", link_ids_.at(link), link->get_bandwidth(),
                            link->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE);
    }
    return answer;
  }

  [[nodiscard]] std::string link_name(std::size_t link) const {
    return links_.at(link)->get_name();
  }

 private:
  /// SimGrid accepts these, and then reads past the end of its tables.
  void check_dragonflies() const {
    for (const auto& [zone, members] : zone_hosts_) {
      if (const auto* dragonfly = dynamic_cast<const routing::DragonflyZone*>(zone)) {
        const auto last = dragonfly->rankId_to_coords(members.size() - 1);
        if (last.group > last.blade) {
          throw std::invalid_argument{"dragonfly " + zone->get_name() +
                                      " has more groups than a chassis has routers"};
        }
      }
    }
  }

  /// Fills `route_`, and returns its latency. For a missing route, SimGrid gives neither.
  std::optional<double> find(std::size_t from, std::size_t to) {
    const s4u::Host& source = *hosts_.at(from);
    double latency = 0;
    find_simgrid_route(source, *hosts_.at(to),
                       zone_hosts_[source.get_netpoint()->get_englobing_zone()], route_, latency);
    return route_.empty() && latency == 0 ? std::nullopt : std::optional{latency};
  }

  /// Among all pairs of a small platform, and among neighbours by name in a large one.
  double nearest_latency() {
    const std::size_t reach = hosts_.size() <= 64 ? hosts_.size() : 1;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t from = 0; from < hosts_.size(); ++from) {
      for (std::size_t to = from + 1; to <= from + reach && to < hosts_.size(); ++to) {
        try {
          nearest = std::min(nearest, find(from, to).value_or(nearest));
        } catch (const std::exception&) {
          continue;  // Hosts that are not connected are at fault only if a message joins them.
        }
      }
    }
    return nearest;
  }

  std::vector<s4u::Host*> hosts_;
  std::unordered_map<const routing::NetZoneImpl*, std::vector<s4u::Host*>> zone_hosts_;
  std::vector<s4u::Link*> links_;
  std::unordered_map<const s4u::Link*, std::size_t> link_ids_;
  std::optional<double> nearest_;
  std::vector<s4u::Link*> route_;
};

void report(const std::exception& error) {
  std::string reason = error.what();
  std::ranges::replace(reason, '\n', ' ');
  std::cout << '!' << printable(reason) << std::endl;
}

void serve(const std::filesystem::path& file) {
  // Never destroyed: SimGrid cannot take apart a platform that it has only half built.
  const auto* engine = new s4u::Engine{"gapsim"};
  xbt_log_control_set("root.thres:error root.fmt:%m%n");
  load(*engine, file);
  Server server{*engine};
  server.list_hosts();
  std::string question;
  for (std::size_t first = 0, second = 0; std::cin >> question >> first;) {
    try {
      const bool route = question == "route" && std::cin >> second;
      std::cout << (route ? server.route(first, second) : " " + printable(server.link_name(first)))
                << std::endl;
    } catch (const std::exception& error) {
      report(error);
    }
  }
}

void limit_resources() {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
#ifndef __SANITIZE_ADDRESS__
  const rlimit memory{rlim_t{3} << 30U, rlim_t{3} << 30U};
  setrlimit(RLIMIT_AS, &memory);
#endif
}

}  // namespace
}  // namespace gapsim

int main(int count, char** arguments) {
  try {
    gapsim::limit_resources();
    gapsim::serve(std::filesystem::absolute(count == 2 ? arguments[1] : ""));
  } catch (const std::bad_alloc&) {
    std::cout << "!it needs more than the limit of 3 GiB of memory" << std::endl;
  } catch (const std::exception& error) {
    gapsim::report(error);
  }
  _exit(0);
}
