#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/base/plot.hpp"

namespace gapsim::report {

/// Markup. Text can enter only through the functions below, which escape it, so that nothing from a
/// trace or a file name can become an element.
class Html {
 public:
  Html() = default;

  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return first += second; }

  friend Html text(std::string_view words);
  friend Html element(const char* tag, const Html& content, const char* style);
  friend Html figure(const Plot& plot);
  friend std::string page(std::string_view title, const Html& body);

 private:
  explicit Html(std::string markup) : markup_{std::move(markup)} {}

  std::string markup_;
};

using Labelled = std::vector<std::pair<std::string, std::string>>;

enum class Tone : std::uint8_t { good, bad, neutral };

Html text(std::string_view words);
/// `tag` and `style`, a class of page.css, are the program's own.
Html element(const char* tag, const Html& content, const char* style = "");
Html element(const char* tag, std::string_view words, const char* style = "");
/// Drawn by plot.js.
Html figure(const Plot& plot);

/// Large figures side by side.
Html tiles(const Labelled& figures);
/// A column is flush right if its heading starts with '>'.
Html table(const std::vector<std::string>& headings,
           const std::vector<std::vector<std::string>>& rows);
/// A word in a coloured frame, with a sign that says the same as the colour.
Html badge(std::string_view word, Tone tone);
/// Hidden until the reader opens it.
Html folded(std::string_view summary, const Html& content);

/// A whole document that needs no network, in the reader's light or dark scheme.
std::string page(std::string_view title, const Html& body);

}  // namespace gapsim::report
