#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/mpi/observer.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

enum class WaitKind : std::uint8_t { late_sender, late_receiver, collective };

constexpr std::array<std::string_view, 3> wait_kind_names{"late sender", "late receiver",
                                                          "at a collective"};

/// Waiting of one kind in one MPI function.
struct WaitState {
  WaitKind kind = WaitKind::late_sender;
  std::string function;
  std::uint64_t calls = 0;  ///< Those that waited, on all ranks.
  Duration per_rank{};      ///< As a mean over all ranks.
};

/// Sorts the time that ranks wait by the partner that was ready last.
class WaitSorter final : public Observer {
 public:
  explicit WaitSorter(const Trace& trace);

  void on_call(const CallEvent& call) override;
  void on_completion(const CompletionEvent& completion) override;

  /// The longest first.
  [[nodiscard]] std::vector<WaitState> wait_states() const;

 private:
  struct Partner {
    Duration ready{};
    WaitKind kind = WaitKind::late_sender;
  };
  struct Sum {
    std::uint64_t calls = 0;
    double seconds = 0;
  };

  const Trace& trace_;
  std::vector<Partner> latest_;                                ///< In each rank's current call.
  std::vector<std::array<Sum, wait_kind_names.size()>> sums_;  ///< By function.
};

}  // namespace gapsim
