#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gapsim {

struct Point {
  double x = 0;
  double y = 0;
};

/// Numbers to draw, with nothing of how they look.
struct Plot {
  enum class Unit : std::uint8_t { number, seconds, bytes, percent };
  enum class Mark : std::uint8_t { dots, line, dashes, bars };

  struct Axis {
    std::string label;
    Unit unit = Unit::number;
    bool logarithmic = false;  ///< Leaves out values that are not positive.
    /// If there are any, the axis shows these names at 0, 1, 2, ... and no numbers.
    std::vector<std::string> categories;
  };

  struct Series {
    std::string name;
    Mark mark = Mark::dots;
    std::vector<Point> points;
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

}  // namespace gapsim
