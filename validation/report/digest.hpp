#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/base/plot.hpp"

namespace gapsim::report {

/// An answer in tables and plots, which a terminal and a page both show.
struct Digest {
  struct Section {
    std::string title;
    std::vector<std::string> headings;  ///< Flush right if they start with '>'.
    std::vector<std::vector<std::string>> rows;
    std::string remark;  ///< Sentences under the table.
    std::vector<Plot> plots;
  };

  std::string title;
  std::vector<std::pair<std::string, std::string>> overview;
  std::vector<Section> sections;
  std::vector<std::string> notes;
};

std::string digest_page(const Digest& digest);

}  // namespace gapsim::report
