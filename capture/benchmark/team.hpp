#pragma once

#include <set>
#include <vector>

#include "capture/benchmark/trial.hpp"

namespace gapsim::benchmark {

/// The leader's hold on the other ranks. It alone decides what to measure. A rank that the current
/// trial does not need sleeps, and so leaves its core and its links to those that it does.
class Team {
 public:
  explicit Team(const Layout& layout) : layout_{layout} {}

  [[nodiscard]] const Layout& layout() const { return layout_; }
  std::vector<Reading> run(const Trial& trial);
  void dismiss() const;

 private:
  void rest_all_but(const std::vector<int>& cast);

  const Layout& layout_;
  Buffers buffers_;
  std::set<int> awake_;
};

/// What every rank but the leader does, until it is dismissed.
void follow(const Layout& layout);

}  // namespace gapsim::benchmark
