#include "validation/report/digest.hpp"

#include "validation/report/page.hpp"

namespace gapsim::report {

std::string digest_page(const Digest& digest) {
  Html body = tiles(digest.overview);
  for (const std::string& note : digest.notes) {
    body += element("p", note, "note");
  }
  for (const Digest::Section& section : digest.sections) {
    body += element("h2", section.title);
    Html cards;
    for (const Plot& plot : section.plots) {
      cards += element("div", figure(plot), "card");
    }
    if (!section.plots.empty()) {
      body += element("div", cards, "cards");
    }
    body += table(section.headings, section.rows) + element("p", section.remark);
  }
  return page(digest.title, body);
}

}  // namespace gapsim::report
