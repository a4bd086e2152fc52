#include "sim/platform/collective_rules_yaml.hpp"

namespace gapsim {

CollectiveRules read_collective_rules(const Field& section) {
  section.allow_keys({});
  return {};
}

std::string write_collective_rules(const CollectiveRules& /*rules*/) { return ""; }

}  // namespace gapsim
