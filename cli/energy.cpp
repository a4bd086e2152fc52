#include "cli/energy.hpp"

#include <nlohmann/json.hpp>

#include "cli/digest.hpp"

namespace gapsim::cli {

std::string energy_text(const Energy& energy) {
  Table table{"", ">", ">"};
  const auto add = [&](const char* name, double joules) {
    table.add({name, joules_text(joules), percent(joules > 0 ? joules / energy.total() : 0)});
  };
  add("total", energy.total());
  add("base", energy.base);
  add("dynamic", energy.dynamic());
  add("  computing", energy.computing);
  add("  polling", energy.polling);
  add("  copying", energy.copying);
  add("  links", energy.links);
  return "\nEnergy\n" + table.text();
}

Json energy_json(const Energy& energy) {
  return {{"joules", energy.total()},           {"base_joules", energy.base},
          {"dynamic_joules", energy.dynamic()}, {"computing_joules", energy.computing},
          {"polling_joules", energy.polling},   {"copying_joules", energy.copying},
          {"link_joules", energy.links}};
}

}  // namespace gapsim::cli
