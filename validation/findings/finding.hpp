#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validation/compare/measures.hpp"

namespace gapsim::validation {

/// The view of a report that shows a finding best.
enum class View : std::uint8_t { timeline, error_over_time, message_times, link_load, parts };

struct Finding {
  std::string_view kind;  ///< Set by the registry.
  Seconds seconds{};      ///< Of run time.
  std::string summary;
  std::string advice;

  // The evidence. What does not apply is empty.
  std::vector<Rank> ranks;  ///< Ascending.
  std::string link;
  Period period;
  SizeRange sizes;
  std::string setting;  ///< A --set that fits the run better.
  /// Numbers for scripts, each with its key in JSON.
  std::vector<std::pair<std::string_view, double>> figures;
  View view = View::timeline;
};

/// "rank 2", "ranks 0-3,8", or "512 ranks" where the list would be long.
std::string ranks_text(std::span<const Rank> ascending);

/// "ranks 1-3; link node 0 in; from 2 ms to 9 ms; 8 KiB".
std::string evidence_text(const Finding& finding);

}  // namespace gapsim::validation
