#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace gapsim {

/// Long work reports the fraction that it has done. May be empty.
using Progress = std::function<void(double fraction)>;

/// Draws on standard error if that is a terminal and the work lasts; erases itself at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction);
  [[nodiscard]] Progress callback();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds{400};
};

}  // namespace gapsim
