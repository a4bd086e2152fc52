#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/base/plot.hpp"

namespace gapsim::report {

/// Their names are the program's own, and their values are escaped.
struct Attributes {
  std::vector<std::pair<const char*, std::string>> values;
};

/// Markup. Text can enter only through the functions below, which escape it, so that nothing from a
/// trace or a file name can become an element.
class Html {
 public:
  Html() = default;

  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return first += second; }

  friend Html text(std::string_view words);
  friend Html element(const char* tag, const Html& content, const Attributes& attributes);
  friend std::string page(std::string_view title, const Html& body, std::string_view more_script);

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
Html element(const char* tag, const Html& content, const Attributes& attributes);
/// Drawn from `data` by the script that looks for `attribute`.
Html figure(const char* attribute, std::string_view title, const nlohmann::json& data);
nlohmann::json to_json(const Plot::Axis& axis);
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

/// A whole document that needs no network, in the reader's light or dark scheme. `more_script` is
/// the program's own, and runs after plot.js.
std::string page(std::string_view title, const Html& body, std::string_view more_script = {});

}  // namespace gapsim::report
