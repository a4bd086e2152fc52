#include "validation/findings/finding.hpp"

#include <fmt/core.h>

namespace gapsim::validation {

std::string ranks_text(std::span<const Rank> ascending) {
  constexpr std::size_t longest_list = 40;
  const std::string list = as_ranges(ascending);
  return list.size() > longest_list ? counted(ascending.size(), "rank")
                                    : (ascending.size() == 1 ? "rank " : "ranks ") + list;
}

std::string evidence_text(const Finding& finding) {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  if (!finding.ranks.empty()) {
    add(ranks_text(finding.ranks));
  }
  if (!finding.link.empty()) {
    add(fmt::format("link '{}'", finding.link));
  }
  if (!finding.period.empty()) {
    add(fmt::format("from {} to {}", time_text(finding.period.from), time_text(finding.period.to)));
  }
  if (!finding.sizes.empty()) {
    add(finding.sizes.text());
  }
  return text.empty() ? "the whole run" : text;
}

}  // namespace gapsim::validation
