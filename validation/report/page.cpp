#include "validation/report/page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace gapsim::report {
namespace {

constexpr std::string_view style_sheet =
#include "page.css.inc"
    ;
constexpr std::string_view script =
#include "plot.js.inc"
    ;

std::string escaped(std::string_view words) {
  constexpr std::string_view special = "&<>'";
  std::string safe;
  for (const char letter : words) {
    if (special.find(letter) == std::string_view::npos) {
      safe += letter;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return safe;
}

nlohmann::json series_json(const Plot::Series& series) {
  constexpr std::array marks{"dots", "line", "dashes", "bars"};
  std::vector<std::array<double, 2>> points;
  points.reserve(series.points.size());
  for (const Point& point : series.points) {
    points.push_back({point.x, point.y});
  }
  return {{"name", series.name},
          {"mark", marks[static_cast<std::size_t>(series.mark)]},
          {"points", points}};
}

}  // namespace

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html text(std::string_view words) { return Html{escaped(words)}; }

Html element(const char* tag, const Html& content, const Attributes& attributes) {
  std::string list;
  for (const auto& [name, value] : attributes.values) {
    list += fmt::format(" {}='{}'", name, escaped(value));
  }
  return Html{fmt::format("<{0}{1}>{2}</{0}>\n", tag, list, content.markup_)};
}

Html element(const char* tag, const Html& content, const char* style) {
  return element(tag, content, *style == '\0' ? Attributes{} : Attributes{{{"class", style}}});
}

Html element(const char* tag, std::string_view words, const char* style) {
  return element(tag, text(words), style);
}

Html figure(const char* attribute, std::string_view title, const nlohmann::json& data) {
  const std::string json = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return element("figure", element("figcaption", title), Attributes{{{attribute, json}}});
}

nlohmann::json to_json(const Plot::Axis& axis) {
  constexpr std::array units{"number", "seconds", "bytes", "percent"};
  return {{"label", axis.label},
          {"unit", units[static_cast<std::size_t>(axis.unit)]},
          {"log", axis.logarithmic},
          {"categories", axis.categories}};
}

Html figure(const Plot& plot) {
  nlohmann::json data{{"x", to_json(plot.x)}, {"y", to_json(plot.y)}};
  data["series"] = nlohmann::json::array();
  for (const Plot::Series& series : plot.series) {
    data["series"].push_back(series_json(series));
  }
  return figure("data-plot", plot.title, data);
}

Html tiles(const Labelled& figures) {
  Html list;
  for (const auto& [label, value] : figures) {
    list += element("div", element("dt", label) + element("dd", value));
  }
  return element("dl", list, "tiles");
}

Html table(const std::vector<std::string>& headings,
           const std::vector<std::vector<std::string>>& rows) {
  const auto style = [&](std::size_t column) {
    return column < headings.size() && headings[column].starts_with('>') ? "number" : "";
  };
  Html top;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    top += element("th", headings[column].substr(*style(column) == '\0' ? 0 : 1), style(column));
  }
  Html lines = headings.empty() ? Html{} : element("tr", top);
  for (const std::vector<std::string>& row : rows) {
    Html cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
      cells += element("td", row[column], style(column));
    }
    lines += element("tr", cells);
  }
  return element("div", element("table", lines), "scrolls");
}

Html badge(std::string_view word, Tone tone) {
  constexpr std::array styles{"badge good", "badge bad", "badge"};
  return element("span", word, styles[static_cast<std::size_t>(tone)]);
}

Html folded(std::string_view summary, const Html& content) {
  return element("details", element("summary", summary) + content);
}

std::string page(std::string_view title, const Html& body, std::string_view more_script) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "<meta http-equiv='Content-Security-Policy' "
      "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<title>{0}</title>\n<style>\n{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n"
      "<noscript><p class='note'>The plots need JavaScript.</p></noscript>\n"
      "{2}<script>\n{3}{4}</script>\n</body>\n</html>\n",
      escaped(title), style_sheet, body.markup_, script, more_script);
}

}  // namespace gapsim::report
