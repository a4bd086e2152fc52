#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {
namespace {

struct Detector {
  std::string_view kind;
  void (*find)(Inquiry&);
};

// From the most telling evidence to the least: each sees what those above it left unexplained.
// clang-format off
constexpr Detector detectors[]{
    {"clock", find_clock_faults},
    {"unmodelled", find_unmodelled},
    {"oversubscription", find_oversubscription},
    {"noise", find_stalls},
    {"noise", find_slow_ranks},
    {"protocol", find_protocol_mismatch},
    {"drift", find_change_over_time},
    {"drift", find_backlog},
    {"collective", find_other_algorithms},
    {"contention", find_shared_links},
    {"contention", find_foreign_traffic},
    {"calibration", find_miscalibration},
};
// clang-format on

}  // namespace

std::vector<Finding> find_all(const Comparison& comparison, double threshold) {
  Inquiry inquiry{comparison, threshold};
  for (const Detector& detector : detectors) {
    const std::size_t before = inquiry.findings.size();
    detector.find(inquiry);
    for (Finding& finding : std::span{inquiry.findings}.subspan(before)) {
      finding.kind = detector.kind;
      finding.seconds = std::chrono::abs(finding.seconds);
      std::ranges::sort(finding.ranks);
      finding.ranks.erase(std::ranges::unique(finding.ranks).begin(), finding.ranks.end());
    }
  }
  return std::move(inquiry.findings);
}

}  // namespace gapsim::validation
