#include "sim/platform/flow_solver.hpp"

namespace gapsim {

std::unique_ptr<FlowSolver> make_flow_solver(const Platform& platform) {
  throw InputError{{platform.source}, "this build lacks the SimGrid module", "use --network links"};
}

}  // namespace gapsim
