#include "sim/base/wrap.hpp"

#include <algorithm>

namespace gapsim {

std::string wrapped(std::string_view text, std::string_view lead, std::string_view indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  while (!text.empty()) {
    const std::size_t room = width - std::min(lead.size(), width / 2);
    std::size_t end = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (end == std::string_view::npos) {
      end = std::min(text.find(' '), text.size());
    }
    lines.append(lead).append(text.substr(0, end)).append("\n");
    text.remove_prefix(std::min(end + 1, text.size()));
    lead = indent;
  }
  return lines;
}

}  // namespace gapsim
