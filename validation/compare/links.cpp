#include "validation/compare/links.hpp"

#include <fmt/core.h>

namespace gapsim::validation {
namespace {

// Messages are reported roughly in the order of time, so the latest from other ranks is the one
// that a message is likeliest to have met.
void add_passage(LinkUse& use, const LinkUse::Passage& passage) {
  if (use.latest.pair != passage.pair) {
    use.latest_other = use.latest;
  }
  use.latest = passage;
  const Period both{std::max(passage.period.from, use.latest_other.period.from),
                    std::min(passage.period.to, use.latest_other.period.to)};
  if (both.from < both.to) {
    use.shared += std::min({both.to - both.from, passage.alone, use.latest_other.alone});
    use.sharing.add(both);
  }
  use.held += passage.alone;
}

}  // namespace

// Larger machines get coarser bins, so that all links' loads fit in some tens of MiB.
Links::Links(const Platform& platform, NodeId nodes, Duration run)
    : topology_{platform.links()},
      memory_rate_{platform.memory_rate.picoseconds > 0 ? platform.memory_rate
                                                        : platform.within_node.wire_rate()},
      bins_{run, static_cast<std::size_t>(std::clamp((1 << 20) / nodes, 1, 128))},
      loads_(bins_.size()) {}

void Links::find_route(NodeId from, NodeId to, LinkNumbers& route) {
  route.clear();
  if (from == to) {
    route.push_back(number_of(LinkRole::memory, static_cast<LinkId>(from), memory_rate_));
    return;
  }
  topology_->find_route(from, to, route_);
  for (const Hop& hop : route_.hops) {
    const LinkRole later = &hop == &route_.hops.back() ? LinkRole::incoming : LinkRole::uplink;
    route.push_back(number_of(route.empty() ? LinkRole::outgoing : later, hop.link, hop.rate));
  }
}

std::uint32_t Links::number_of(LinkRole role, LinkId id, TimePerByte rate) {
  const std::uint64_t key = std::uint64_t{id} << 1U | (role == LinkRole::memory ? 1U : 0U);
  const auto [entry, is_new] = numbers_.try_emplace(key, links_.size());
  if (is_new) {
    links_.push_back({.role = role, .id = id, .rate = rate});
  }
  return entry->second;
}

void Links::carry(const LinkNumbers& route, const LinkUse::Passage& passage, Bytes size) {
  for (const std::uint32_t link : route) {
    add_passage(links_[link], passage);
    links_[link].bytes += size;
  }
  bins_.spread(passage.period.from, passage.period.to, [&](std::size_t bin, double share) {
    loads_[bin].resize(links_.size());
    for (const std::uint32_t link : route) {
      loads_[bin][link] += static_cast<float>(share * static_cast<double>(count(size)));
    }
  });
}

std::string Links::name(std::uint32_t link) const {
  const LinkUse& use = links_[link];
  return use.role == LinkRole::memory ? fmt::format("node {} memory", use.id)
                                      : topology_->link_name(use.id);
}

}  // namespace gapsim::validation
