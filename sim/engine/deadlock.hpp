#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

struct World;

/// The trace cannot finish on the platform. what() names the ranks and calls at fault.
class Deadlock : public std::runtime_error {
 public:
  Deadlock(const std::string& message, std::vector<Rank> cycle)
      : std::runtime_error{message}, cycle_{std::move(cycle)} {}

  /// Each waits for the next. Empty if a rank waits for one that has finished.
  [[nodiscard]] const std::vector<Rank>& cycle() const { return cycle_; }

 private:
  std::vector<Rank> cycle_;
};

/// Once nothing is left to run. Waiting for a rank whose recording was cut off is no deadlock.
void check_for_deadlock(const World& world);

}  // namespace gapsim
