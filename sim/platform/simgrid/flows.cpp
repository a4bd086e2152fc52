#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>

#include <algorithm>
#include <unordered_map>

#include "sim/platform/simgrid/engine.hpp"

namespace gapsim {
namespace {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;
using simgrid::kernel::resource::Action;
using simgrid::kernel::resource::Model;

constexpr double picoseconds_per_second = 1e12;

/// Two hosts, joined by whichever links the next flow is to cross.
class FlowZone final : public routing::NetZoneImpl {
 public:
  /// Needs the engine's lock.
  static FlowZone& instance() {
    static auto* const zone = new FlowZone;
    return *zone;
  }

  [[nodiscard]] Model& model() const { return *model_; }

  s4u::Link* borrow_link(TimePerByte rate) {
    if (spare_.empty()) {
      return create_link("flow" + std::to_string(links_made_++), {rate.bytes_per_second()})->seal();
    }
    s4u::Link* link = spare_.back();
    spare_.pop_back();
    return link->set_bandwidth(rate.bytes_per_second());
  }

  void give_back(s4u::Link* link) { spare_.push_back(link); }

  s4u::CommPtr send(const std::vector<s4u::Link*>& route, Bytes size) {
    route_ = &route;
    return s4u::Comm::sendto_async(source_, target_, count(size));
  }

 private:
  FlowZone() : NetZoneImpl{"flows"} {
    lend_models(*this);
    source_ = create_host("source", {1})->seal();
    target_ = create_host("target", {1})->seal();
    const auto& models = s4u::Engine::get_instance()->get_all_models();
    model_ = *std::ranges::find_if(
        models, [](const Model* model) { return model->get_name().starts_with("Network"); });
  }

  void get_local_route(const routing::NetPoint* /*from*/, const routing::NetPoint* /*to*/,
                       routing::Route* into, double* /*latency*/) override {
    for (const s4u::Link* link : *route_) {
      into->link_list_.push_back(link->get_impl());
    }
  }

  s4u::Host* source_;
  s4u::Host* target_;
  Model* model_;
  const std::vector<s4u::Link*>* route_ = nullptr;
  std::vector<s4u::Link*> spare_;
  std::size_t links_made_ = 0;
};

/// Networks take turns on the engine's one model: the flows of all others are suspended.
class SimGridFlows final : public FlowNetwork {
 public:
  SimGridFlows() = default;
  SimGridFlows(const SimGridFlows&) = delete;
  SimGridFlows& operator=(const SimGridFlows&) = delete;

  ~SimGridFlows() override {
    const auto lock = take_turn();
    for (const auto& [action, flow] : running_) {
      action->finish(Action::State::FINISHED);
    }
    retire_ended();
    for (const auto& [key, link] : links_) {
      FlowZone::instance().give_back(link);
    }
    current = nullptr;
  }

  void start(std::uint64_t flow, std::span<const Link> links, Bytes size,
             TimePerByte fastest) override {
    const auto lock = take_turn();
    FlowZone& zone = FlowZone::instance();
    route_.clear();
    for (const Link& link : links) {
      s4u::Link*& shared = links_[link.key];
      shared = shared == nullptr ? zone.borrow_link(link.rate) : shared;
      route_.push_back(shared);
    }
    s4u::CommPtr transfer = zone.send(route_, size);
    Action& action = zone.model().get_started_action_set()->back();
    action.set_bound(fastest.bytes_per_second());
    running_.emplace(&action, Flow{flow, std::move(transfer)});
  }

  std::optional<double> time_to_next_end() override {
    const auto lock = take_turn();
    const double seconds = FlowZone::instance().model().next_occurring_event(0);
    return seconds < 0 ? std::nullopt : std::optional{seconds * picoseconds_per_second};
  }

  std::vector<std::uint64_t> run(double time) override {
    const auto lock = take_turn();
    Model& model = FlowZone::instance().model();
    model.next_occurring_event(0);  // Solves for the rates, if they are stale.
    model.update_actions_state(0, time / picoseconds_per_second);
    return retire_ended();
  }

 private:
  struct Flow {
    std::uint64_t id;
    s4u::CommPtr transfer;
  };

  std::unique_lock<std::mutex> take_turn() {
    auto lock = lock_engine();
    if (current != this) {
      for (Action& action : *FlowZone::instance().model().get_started_action_set()) {
        running_.contains(&action) ? action.resume() : action.suspend();
      }
      current = this;
    }
    return lock;
  }

  std::vector<std::uint64_t> retire_ended() {
    std::vector<std::uint64_t> ids;
    std::vector<s4u::CommPtr> transfers;  // The engine still refers to them.
    for (Action& action : *FlowZone::instance().model().get_finished_action_set()) {
      Flow flow = std::move(running_.extract(&action).mapped());
      ids.push_back(flow.id);
      transfers.push_back(std::move(flow.transfer));
    }
    if (!ids.empty()) {
      s4u::Engine::get_instance()->run_until(0);
    }
    return ids;
  }

  inline static const SimGridFlows* current = nullptr;

  std::unordered_map<std::uint64_t, s4u::Link*> links_;
  std::unordered_map<Action*, Flow> running_;
  std::vector<s4u::Link*> route_;
};

}  // namespace

std::unique_ptr<FlowNetwork> make_flow_network() { return std::make_unique<SimGridFlows>(); }

}  // namespace gapsim
