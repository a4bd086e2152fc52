#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "sim/platform/platform_file.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {

inline const std::string network = "network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B}\n";

/// `nodes` nodes of one core, on links of 100 ps a byte.
inline Platform cluster(int nodes, const std::string& topology = "{}") {
  return parse_platform("nodes: {count: " + std::to_string(nodes) + "}\n" + network +
                        "topology: " + topology + "\n");
}

inline std::string refusal(const std::string& text, const std::vector<std::string>& options = {}) {
  return input_error([&] { parse_platform(text, options); });
}

inline std::string simgrid_xml(const std::string& body) {
  return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
         "<platform version='4.1'>\n" +
         body + "\n</platform>\n";
}

inline Platform load_xml(const std::filesystem::path& file, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"network.L=2us", "network.o=1us", "network.G=0.1ns/B"});
  return load_platform(file, options);
}

inline Route route(const Platform& platform, NodeId from, NodeId to) {
  Route found;
  platform.links()->find_route(from, to, found);
  return found;
}

template <class... Parts>
auto says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr("fix: "), testing::HasSubstr(parts)...);
}

}  // namespace gapsim::test
