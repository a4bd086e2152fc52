// Messages that are slow on one link alone, though the program does not crowd it.

#include <fmt/core.h>

#include "validation/findings/suspect.hpp"

namespace gapsim::validation {

void find_foreign_traffic(Inquiry& inquiry) {
  const Seconds unexplained = inquiry.unexplained_in_network();
  if (unexplained <= 0s || !inquiry.matters(inquiry.cost(unexplained))) {
    return;
  }
  const std::optional<Suspect> suspect = locate_slowdown(inquiry.comparison);
  if (!suspect || suspect->own_excess() <= 0s ||
      !inquiry.matters(inquiry.cost(suspect->own_excess()))) {
    return;
  }
  Finding finding{
      .seconds = inquiry.cost(inquiry.explain_in_network(suspect->own_excess())),
      .summary = fmt::format("Messages through '{}' take {} modelled, unlike the others. "
                             "The program's own traffic explains none of that.",
                             suspect->name, slowdown_text(suspect->slowdown.ratio())),
      .advice = "Look for foreign traffic on that link, or a link that runs below its rate.",
      .period = {Duration{}, inquiry.comparison.measured.time},
      .figures = {{"explained_share", 0}, {"slowdown", 1 + suspect->slowdown.ratio()}},
      .view = View::link_load};
  suspect->describe(finding);
  inquiry.report(std::move(finding));
}

}  // namespace gapsim::validation
