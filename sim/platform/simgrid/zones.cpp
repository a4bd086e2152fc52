#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Host.hpp>

#include <functional>
#include <map>

#include "sim/platform/simgrid/engine.hpp"
#include "sim/platform/simgrid/routes.hpp"

namespace gapsim {
namespace {

namespace s4u = simgrid::s4u;

constexpr auto full_duplex = s4u::Link::SharingPolicy::SPLITDUPLEX;

struct ClusterZone final : Zone {
  void find_route(NodeId from, NodeId to, std::vector<ZoneLink>& route) const override {
    thread_local std::vector<s4u::Link*> found;
    double latency = 0;
    find_simgrid_route(*hosts[from], *hosts[to], hosts, found, latency);
    route.clear();
    for (const s4u::Link* link : found) {
      route.push_back(*link->get_data<ZoneLink>());
    }
  }

  [[nodiscard]] std::string link_name(LinkId index) const override {
    return links[index]->get_name();
  }

  std::vector<s4u::Host*> hosts;
  std::vector<s4u::Link*> links;
  std::vector<ZoneLink> facts;
};

class Module final : public SimGridModule {
 public:
  Module() {
    const auto lock = lock_engine();
    lend_models(*parent_zone()->get_impl());
    s4u::Link::on_creation_cb([this](s4u::Link& link) {
      if (building_ != nullptr) {
        building_->links.push_back(&link);
      }
    });
  }

  const Zone& fat_tree(const Counts& down, const Counts& up, const Counts& cables) override {
    const auto lock = lock_engine();
    const Shape shape{down, up, cables};
    // SimGrid numbers the nodes of all fat trees from one counter, and routes by that number. A
    // tree of filler makes the next one route as if it were the first.
    const std::uint64_t period = fat_tree_period(up, cables);
    if (!zones_.contains(shape) && fat_tree_nodes_ % period != 0) {
      build_fat_tree({static_cast<unsigned>(period - fat_tree_nodes_ % period)}, {1}, {1});
    }
    return cached(shape, [&] { return build_fat_tree(down, up, cables); });
  }

  const Zone& torus(const Counts& dimensions) override {
    const auto lock = lock_engine();
    return cached({dimensions}, [&] {
      return build([&](const std::string& name, const s4u::ClusterCallbacks& hosts) {
        s4u::create_torus_zone(name, parent_zone(), {dimensions.begin(), dimensions.end()}, hosts,
                               1, 0, full_duplex);
      });
    });
  }

  const Zone& dragonfly(const Counts& sizes, const Counts& cables) override {
    const auto lock = lock_engine();
    return cached({sizes, cables}, [&] {
      return build([&](const std::string& name, const s4u::ClusterCallbacks& hosts) {
        const s4u::DragonflyParams shape{
            {sizes[0], cables[0]}, {sizes[1], cables[1]}, {sizes[2], cables[2]}, sizes[3]};
        s4u::create_dragonfly_zone(name, parent_zone(), shape, hosts, 1, 0, full_duplex);
      });
    });
  }

  std::unique_ptr<FlowNetwork> flow_network() override { return make_flow_network(); }

 private:
  /// Each kind of zone has a different number of lists.
  using Shape = std::vector<Counts>;

  static s4u::NetZone* parent_zone() {
    static s4u::NetZone* const zone = s4u::create_empty_zone("clusters");
    return zone;
  }

  const Zone& cached(const Shape& shape,
                     const std::function<std::unique_ptr<ClusterZone>()>& make) {
    std::unique_ptr<ClusterZone>& zone = zones_[shape];
    if (!zone) {
      zone = make();
    }
    return *zone;
  }

  /// Links get a bandwidth of 1, so that theirs tells how many cables they stand for.
  std::unique_ptr<ClusterZone> build(
      const std::function<void(const std::string&, const s4u::ClusterCallbacks&)>& create) {
    auto zone = std::make_unique<ClusterZone>();
    const std::string name = "z" + std::to_string(built_++);
    const s4u::ClusterCallbacks hosts{
        [&](s4u::NetZone* cluster, const std::vector<unsigned long>& /*place*/, unsigned long id) {
          zone->hosts.push_back(cluster->create_host(name + "-" + std::to_string(id), 1));
          return std::pair{zone->hosts.back()->get_netpoint(),
                           static_cast<simgrid::kernel::routing::NetPoint*>(nullptr)};
        }};
    building_ = zone.get();
    create(name, hosts);
    building_ = nullptr;
    zone->facts.reserve(zone->links.size());
    for (s4u::Link* link : zone->links) {
      zone->facts.push_back({static_cast<LinkId>(zone->facts.size()), link->get_bandwidth()});
      link->set_data(&zone->facts.back());
    }
    return zone;
  }

  std::unique_ptr<ClusterZone> build_fat_tree(const Counts& down, const Counts& up,
                                              const Counts& cables) {
    auto zone = build([&](const std::string& name, const s4u::ClusterCallbacks& hosts) {
      const s4u::FatTreeParams shape{static_cast<unsigned>(down.size()), down, up, cables};
      s4u::create_fatTree_zone(name, parent_zone(), shape, hosts, 1, 0, full_duplex);
    });
    fat_tree_nodes_ += zone->hosts.size();
    return zone;
  }

  std::map<Shape, std::unique_ptr<ClusterZone>> zones_;
  ClusterZone* building_ = nullptr;
  std::size_t built_ = 0;
  std::uint64_t fat_tree_nodes_ = 0;
};

}  // namespace
}  // namespace gapsim

extern "C" [[gnu::visibility("default")]] gapsim::SimGridModule* gapsim_open_simgrid() {
  return new gapsim::Module;
}
