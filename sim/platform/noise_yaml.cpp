#include "sim/platform/noise_yaml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace gapsim {
namespace {

constexpr std::array<std::string_view, 4> distribution_names{"lognormal", "normal", "uniform",
                                                             "exponential"};

double read_share(const Field& field, double most) {
  const double share = parse_percentage(field.typed());
  if (share > most) {
    field.refuse("is out of range", fmt::format("give at most {:g}%", 100 * most));
  }
  return share;
}

}  // namespace

Noise read_noise(const Field& section) {
  section.allow_keys({"jitter", "distribution", "detour_share", "longest_detour"});
  Noise noise;
  if (const Field* field = section.find("jitter")) {
    noise.jitter = read_share(*field, 10);
  }
  if (const Field* field = section.find("distribution")) {
    noise.distribution = static_cast<Noise::Distribution>(
        field->choice({distribution_names.begin(), distribution_names.end()}));
  }
  if (const Field* field = section.find("detour_share")) {
    noise.detour_share = read_share(*field, Noise::most_detour_share);
  }
  if (const Field* field = section.find("longest_detour")) {
    noise.longest_detour = parse_duration(field->typed());
    if (noise.longest_detour < Noise::shortest_detour) {
      field->refuse("is out of range", "give at least " + spell(Noise::shortest_detour));
    }
  }
  return noise;
}

std::string write_noise(const Noise& noise, int digits) {
  const int shown = std::min(digits, 15);
  std::vector<std::string> parts;
  if (noise.jitter > 0) {
    parts.push_back(fmt::format("jitter: {:.{}g}%, distribution: {}", 100 * noise.jitter, shown,
                                distribution_names[static_cast<std::size_t>(noise.distribution)]));
  }
  if (noise.detour_share > 0) {
    parts.push_back(fmt::format("detour_share: {:.{}g}%, longest_detour: {}",
                                100 * noise.detour_share, shown,
                                spell(noise.longest_detour, digits)));
  }
  return parts.empty() ? "" : fmt::format("noise: {{{}}}\n", fmt::join(parts, ", "));
}

}  // namespace gapsim
