#include "validation/compare/outliers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

namespace gapsim::validation {
namespace {

constexpr std::size_t candidates_kept = 1024;
constexpr std::uint64_t fewest_to_compare = 8;

std::size_t magnitude(Duration length) {
  return std::bit_width(static_cast<std::uint64_t>(std::abs(length.count())));
}

/// Whether it is over four times what seven in eight stay below.
bool stands_out(Duration length, std::span<const std::uint64_t> counts) {
  const std::uint64_t all = std::reduce(counts.begin(), counts.end());
  const auto far_shorter = counts.first(std::max<std::size_t>(magnitude(length), 2) - 2);
  return all >= fewest_to_compare &&
         8 * std::reduce(far_shorter.begin(), far_shorter.end()) >= 7 * all;
}

/// Whether computations about this long are many, and make up most of the program's work. Then the
/// length is the program's own, even before a call that it seldom precedes.
bool is_routine(Duration length, std::span<const std::uint64_t> counts) {
  constexpr std::uint64_t many = 16;
  std::uint64_t alike = 0;
  double surplus = 0;
  for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) {
    const bool is_alike = bucket + 2 > magnitude(length);
    alike += is_alike ? counts[bucket] : 0;
    surplus += std::ldexp(static_cast<double>(counts[bucket]), static_cast<int>(bucket)) *
               (is_alike ? 1 : -1);
  }
  return alike > many && surplus > 0;
}

}  // namespace

void OutlierSearch::add(Rank rank, const MeasuredCall& call, std::uint32_t site, Duration excess) {
  if (site >= usual_.size()) {
    usual_.resize(site + 1);
  }
  ++usual_[site][0][magnitude(call.compute)];
  ++usual_[site][1][magnitude(excess)];
  if (call.compute > floor_) {
    consider({rank, call.start, call.compute, false, call.purpose, call.call->function, site});
  }
  if (excess > floor_ && call.purpose > Operation::unmodelled) {
    consider({rank, call.end, excess, true, call.purpose, call.call->function, site});
  }
}

void OutlierSearch::consider(const Outlier& candidate) {
  std::vector<Outlier>& heap = longest_[candidate.in_call ? 1 : 0];
  if (heap.size() == candidates_kept) {
    if (candidate.length <= heap.front().length) {
      return;
    }
    std::ranges::pop_heap(heap, std::greater{}, &Outlier::length);
    heap.pop_back();
  }
  heap.push_back(candidate);
  std::ranges::push_heap(heap, std::greater{}, &Outlier::length);
}

std::vector<Outlier> OutlierSearch::outliers() const {
  Histogram computations{};
  for (const auto& site : usual_) {
    std::ranges::transform(computations, site[0], computations.begin(), std::plus{});
  }
  std::vector<Outlier> found;
  for (const std::size_t kind : {0, 1}) {
    std::ranges::copy_if(longest_[kind], std::back_inserter(found), [&](const Outlier& candidate) {
      return stands_out(candidate.length, usual_[candidate.site][kind]) &&
             (candidate.in_call || !is_routine(candidate.length, computations));
    });
  }
  std::ranges::sort(found, {}, [](const Outlier& one) {
    return std::pair{one.end - one.length, one.rank};
  });
  return found;
}

}  // namespace gapsim::validation
