#pragma once

#include <array>
#include <map>
#include <vector>

#include "validation/compare/measured_calls.hpp"
#include "validation/compare/measures.hpp"
#include "validation/compare/sites.hpp"

namespace gapsim::validation {

/// Some calls, summed over all ranks.
struct Account {
  std::uint64_t calls = 0;
  Seconds measured{};
  Seconds error{};  ///< Above zero where the model is the slower.

  Account& operator+=(const Account& more) {
    calls += more.calls;
    measured += more.measured;
    error += more.error;
    return *this;
  }
};

/// Books the error of each call under its rank, phase, size, site and time.
struct Ledger {
  static constexpr std::size_t time_bins = 256;
  /// Past the classes of sizes: calls that move no message.
  static constexpr std::size_t no_size = size_classes;

  Ledger(const Trace& trace, Duration run);

  /// Returns the number of the call's site.
  std::uint32_t add(Rank rank, const MeasuredCall& call, Duration call_error,
                    Duration compute_error = {});

  Sites sites;
  TimeBins bins;
  Account computation;
  std::vector<Account> by_site;
  std::array<Account, size_classes + 1> by_size{};
  std::array<SizeRange, size_classes + 1> sizes{};
  // These three include the computation.
  std::vector<Account> by_rank;
  std::map<std::int32_t, Account> by_phase;
  std::vector<Seconds> by_time;

 private:
  std::vector<Account*> phase_of_rank_;
};

}  // namespace gapsim::validation
