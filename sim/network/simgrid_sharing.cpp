// The `simgrid` model: SimGrid's max-min solver shares the links.

#include "sim/network/sharing.hpp"
#include "sim/platform/flow_solver.hpp"

namespace gapsim {
namespace {

class SimGridSharing final : public Sharing {
 public:
  explicit SimGridSharing(const Paths& paths)
      : paths_{paths}, solver_{make_flow_solver(paths.platform())} {}

  std::optional<Duration> start(const Flow& flow) override {
    // SimGrid's links have no token bucket, so the bytes that one would pass at once are left out.
    const Bytes burst = paths_.medium(flow.from, flow.to).transport->burst;
    if (flow.load <= burst || flow.alone_end == flow.start) {
      return flow.alone_end;
    }
    const Bytes size = flow.load - burst;
    const TimePerByte alone{static_cast<double>((flow.alone_end - flow.start).count()) /
                            static_cast<double>(count(size))};
    solver_->start(flow.id, flow.from, flow.to, size, alone);
    return std::nullopt;
  }

  FlowEnd advance(Duration until) override {
    const auto finished = solver_->advance(until);
    return finished ? FlowEnd{finished->flow, finished->time} : FlowEnd{};
  }

 private:
  const Paths& paths_;
  std::unique_ptr<FlowSolver> solver_;
};

}  // namespace

std::unique_ptr<Sharing> share_by_simgrid(const Paths& paths) {
  return std::make_unique<SimGridSharing>(paths);
}

}  // namespace gapsim
