#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gapsim {

enum class NetworkModel : std::uint8_t {
  links,    ///< Ranks share interfaces, memory channels and the links of each route.
  loggp,    ///< Ranks share nothing.
  simgrid,  ///< As links, by SimGrid's flow solver.
};

constexpr std::array<std::string_view, 3> network_model_names{"links", "loggp", "simgrid"};

constexpr std::string_view name_of(NetworkModel model) {
  return network_model_names[static_cast<std::size_t>(model)];
}

/// Throws InputError.
NetworkModel parse_network_model(std::string_view name);

}  // namespace gapsim
