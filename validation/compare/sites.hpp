#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/trace/trace.hpp"

namespace gapsim::validation {

/// Where a program calls a function, whatever address each rank loaded it at.
struct Site {
  std::string module;  ///< Empty if unknown.
  std::uint64_t offset = 0;
  std::uint16_t function = 0;

  friend auto operator<=>(const Site&, const Site&) = default;
};

/// Numbers the sites of a trace as they are met.
class Sites {
 public:
  explicit Sites(const Trace& trace) : trace_{trace}, recent_(trace.ranks()) {}

  std::uint32_t number_of(Rank rank, const Call& call) {
    const std::uint64_t key = (call.site << 12U) + call.function + 1;
    Known& known = recent_[rank][(key * 0x9e3779b97f4a7c15) >> 59U];
    if (known.key != key) [[unlikely]] {
      known = {key, look_up(rank, call)};
    }
    return known.number;
  }

  [[nodiscard]] const std::map<Site, std::uint32_t>& all() const { return numbers_; }

 private:
  struct Known {
    std::uint64_t key = 0;
    std::uint32_t number = 0;
  };

  std::uint32_t look_up(Rank rank, const Call& call);

  const Trace& trace_;
  std::vector<std::array<Known, 32>> recent_;
  std::map<Site, std::uint32_t> numbers_;
};

/// "MPI_Recv in solve (sweep.c:42)", with as much as the program's symbols tell. For a program that
/// is gone, or newer than the trace, "MPI_Recv at app+0x1a2b".
std::vector<std::string> name_sites(const Trace& trace, std::span<const Site> sites);

}  // namespace gapsim::validation
