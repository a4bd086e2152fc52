#include "validation/compare/ledger.hpp"

namespace gapsim::validation {

Ledger::Ledger(const Trace& trace, Duration run)
    : sites{trace},
      bins{run, time_bins},
      by_rank(trace.ranks()),
      by_time(time_bins),
      phase_of_rank_(trace.ranks(), &by_phase[0]) {}

std::uint32_t Ledger::add(Rank rank, const MeasuredCall& call, Duration call_error,
                          Duration compute_error) {
  Account entry{1, call.end - call.start, call_error};
  const std::uint32_t site = sites.number_of(rank, *call.call);
  if (site >= by_site.size()) {
    by_site.resize(site + 1);
  }
  by_site[site] += entry;
  const std::size_t size = call.size ? size_class(*call.size) : no_size;
  by_size[size] += entry;
  sizes[size].add(call.size.value_or(0_B));

  const Account computed{0, call.compute, compute_error};
  computation += computed;
  entry += computed;
  by_rank[rank] += entry;
  *phase_of_rank_[rank] += entry;
  bins.spread(call.start - call.compute, call.end,
              [&](std::size_t bin, double share) { by_time[bin] += share * entry.error; });
  if (call.call->operation == Operation::phase) {
    phase_of_rank_[rank] = &by_phase[call.call->tag];
  }
  return site;
}

}  // namespace gapsim::validation
