#include "sim/engine/scenario.hpp"

#include <utility>

namespace gapsim {

Scenario::Scenario(const Trace& recorded, Platform machine, std::string_view mapping)
    : trace{&recorded},
      platform{std::move(machine)},
      placement{place(platform, recorded.ranks(), recorded.recorded_nodes(), mapping)} {
  for (const auto& [key, value] : recorded.properties()) {
    if (std::string remark = follow_recorded_choice(platform.collectives, key, value);
        !remark.empty()) {
      remarks.push_back(std::move(remark));
    }
  }
}

}  // namespace gapsim
