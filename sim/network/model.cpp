#include "sim/network/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/error.hpp"

namespace gapsim {

NetworkModel parse_network_model(std::string_view name) {
  const auto* const found = std::ranges::find(network_model_names, name);
  if (found == network_model_names.end()) {
    throw InputError{{"--network"},
                     fmt::format("there is no network model '{}'", name),
                     suggest(name, network_model_names)};
  }
  return static_cast<NetworkModel>(found - network_model_names.begin());
}

}  // namespace gapsim
