#include "sim/platform/collective_presets.hpp"

namespace gapsim {
namespace {

RuleTable textbook_rules() {
  RuleTable table;
  for (const AlgorithmName& algorithm : algorithm_names()) {
    if (table[*find_collective(algorithm.operation)].empty()) {
      add_rule(table, algorithm.operation, algorithm.name);
    }
  }
  return table;
}

}  // namespace

void add_rule(RuleTable& table, std::string_view operation, std::string_view algorithm,
              CollectiveRule conditions) {
  conditions.algorithm = find_algorithm(operation, algorithm).value();
  table[find_collective(operation).value()].push_back(conditions);
}

std::span<const CollectivePreset> collective_presets() {
  static const std::array presets{CollectivePreset{"textbook", textbook_rules()},
                                  CollectivePreset{"openmpi-4.1", open_mpi_rules()},
                                  CollectivePreset{"mpich", mpich_rules()}};
  return presets;
}

}  // namespace gapsim
