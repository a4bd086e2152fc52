#pragma once

#include <boost/container/small_vector.hpp>

#include <string>
#include <unordered_map>
#include <vector>

#include "sim/platform/platform.hpp"
#include "validation/compare/measures.hpp"

namespace gapsim::validation {

enum class LinkRole : std::uint8_t { outgoing, incoming, uplink, memory };

/// A link's traffic, with each message set where it really began.
struct LinkUse {
  LinkRole role = LinkRole::uplink;
  LinkId id = 0;  ///< The topology's, or the node whose memory it is.
  TimePerByte rate;
  Bytes bytes{};
  Seconds held{};    ///< What its messages would each hold it for alone.
  Seconds shared{};  ///< The part of that spent beside as long a message between other ranks.
  Period sharing;

  struct Passage {
    std::uint64_t pair = 0;
    Period period;
    Duration alone{};
  };
  Passage latest;
  Passage latest_other;  ///< Between other ranks than `latest`.

  /// The least time that its bytes need.
  [[nodiscard]] Seconds busy() const {
    return Seconds{1e-12 * rate.picoseconds * static_cast<double>(count(bytes))};
  }
};

using LinkNumbers = boost::container::small_vector<std::uint32_t, 4>;

/// The links that a run uses, numbered as they are met.
class Links {
 public:
  Links(const Platform& platform, NodeId nodes, Duration run);

  /// Overwrites `route` with the numbers of the links between two nodes.
  void find_route(NodeId from, NodeId to, LinkNumbers& route);
  /// `passage.pair` tells the two ranks of the message from any others.
  void carry(const LinkNumbers& route, const LinkUse::Passage& passage, Bytes size);

  [[nodiscard]] const std::vector<LinkUse>& all() const { return links_; }
  [[nodiscard]] std::string name(std::uint32_t link) const;
  [[nodiscard]] const TimeBins& bins() const { return bins_; }
  /// In bytes.
  [[nodiscard]] double load(std::uint32_t link, std::size_t bin) const {
    return link < loads_[bin].size() ? loads_[bin][link] : 0;
  }

 private:
  std::uint32_t number_of(LinkRole role, LinkId id, TimePerByte rate);

  std::shared_ptr<const Topology> topology_;
  TimePerByte memory_rate_;
  TimeBins bins_;
  std::vector<std::vector<float>> loads_;  ///< By bin first: a replay touches few bins at a time.
  Route route_;
  std::vector<LinkUse> links_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
};

}  // namespace gapsim::validation
