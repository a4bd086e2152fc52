#include "sim/platform/simgrid/engine.hpp"

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Engine.hpp>

#include <array>
#include <csignal>
#include <exception>

namespace gapsim {
namespace {

namespace s4u = simgrid::s4u;

/// Puts back the handlers that a new engine replaces.
class HandlerGuard {
 public:
  HandlerGuard() {
    for (std::size_t i = 0; i < signals.size(); ++i) {
      sigaction(signals[i], nullptr, &actions_[i]);
    }
    sigaltstack(nullptr, &stack_);
  }
  HandlerGuard(const HandlerGuard&) = delete;
  HandlerGuard& operator=(const HandlerGuard&) = delete;
  ~HandlerGuard() {
    for (std::size_t i = 0; i < signals.size(); ++i) {
      sigaction(signals[i], &actions_[i], nullptr);
    }
    sigaltstack(&stack_, nullptr);
    std::set_terminate(terminate_);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGSEGV, SIGBUS};

  std::array<struct sigaction, signals.size()> actions_{};
  stack_t stack_{};
  std::terminate_handler terminate_ = std::get_terminate();
};

const s4u::Engine* start_engine() {
  // Plain max-min sharing, with none of SimGrid's corrections for TCP. Full updates read no clock,
  // so a result does not depend on what the process simulated before. Selective ones give wrong
  // rates when two solvers take turns.
  std::vector<std::string> options{"gapsim",
                                   "--log=root.thres:critical",
                                   "--cfg=debug/clean-atexit:no",
                                   "--cfg=network/model:CM02",
                                   "--cfg=network/crosstraffic:no",
                                   "--cfg=network/optim:Full",
                                   "--cfg=network/maxmin-selective-update:no",
                                   "--cfg=maxmin/precision:1e-9"};
  std::vector<char*> arguments;
  arguments.reserve(options.size() + 1);
  for (std::string& option : options) {
    arguments.push_back(option.data());
  }
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  const HandlerGuard guard;
  const auto* engine = new s4u::Engine{&count, arguments.data()};
  s4u::create_empty_zone("root");
  engine->seal_platform();
  return engine;
}

}  // namespace

std::unique_lock<std::mutex> lock_engine() {
  static std::mutex mutex;
  [[maybe_unused]] static const s4u::Engine* const engine = start_engine();
  return std::unique_lock{mutex};
}

void lend_models(simgrid::kernel::routing::NetZoneImpl& zone) {
  const auto& root = *s4u::Engine::get_instance()->get_netzone_root()->get_impl();
  zone.set_network_model(root.get_network_model());
  zone.set_cpu_pm_model(root.get_cpu_pm_model());
}

}  // namespace gapsim
