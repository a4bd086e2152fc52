#include "sim/base/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace gapsim {
namespace {
constexpr const char* erase_line = "\r\033[K";
constexpr std::size_t bar_width = 30;
}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_{std::move(label)}, on_terminal_{isatty(STDERR_FILENO) != 0} {}

ProgressBar::~ProgressBar() {
  if (drawn_) {
    std::fputs(erase_line, stderr);
  }
}

void ProgressBar::show(double fraction) {
  const auto now = Clock::now();
  if (!on_terminal_ || now < next_draw_) {
    return;
  }
  next_draw_ = now + std::chrono::milliseconds{100};
  drawn_ = true;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string bar(static_cast<std::size_t>(fraction * bar_width), '#');
  fmt::print(stderr, "{}{} [{:<{}}] {:3.0f}%", erase_line, label_, bar, bar_width, 100 * fraction);
  if (fraction > 0.01) {
    const double elapsed = std::chrono::duration<double>{now - start_}.count();
    fmt::print(stderr, ", {:.0f} s left", elapsed * (1 - fraction) / fraction);
  }
}

Progress ProgressBar::callback() {
  return [this](double fraction) { show(fraction); };
}

}  // namespace gapsim
