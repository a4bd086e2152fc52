#include "sim/analysis/path_tree.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace gapsim {

Duration PathParts::total() const {
  return std::accumulate(times.begin(), times.end(), Duration{});
}

PathTree::Path PathTree::cut(Path path, Duration until) {
  Stretch last;
  for (; path != 0 && end(path) > until; path = last.before) {
    last = stretches_[path];
  }
  return extend(path, last.owner, last.part, std::min(until, last.end));
}

void PathTree::compact(const std::vector<Path*>& kept) {
  // A stretch is a fork if a kept path ends there, or if two go on from it.
  constexpr std::uint8_t fork = 2;
  std::vector<std::uint8_t> users(size());
  users[0] = fork;
  for (const Path* path : kept) {
    users[*path] = fork;
  }
  for (std::size_t at = size() - 1; at > 0; --at) {
    std::uint8_t& before = users[stretches_[at].before];
    before += users[at] != 0 && before < fork ? 1 : 0;
  }

  PathTree compacted;
  std::vector<Path> renumbered(size());
  std::vector<Stretch> chain;  // Each `end` is a length.
  const auto kind = [](const Stretch& one) { return std::tie(one.owner, one.part); };
  for (Path last = 1; last < size(); ++last) {
    if (users[last] != fork) {
      continue;
    }
    chain.clear();
    Path at = last;
    for (; at == last || users[at] != fork; at = stretches_[at].before) {
      chain.push_back(stretches_[at]);
      chain.back().end -= end(chain.back().before);
    }
    std::ranges::sort(chain, {}, kind);
    Path path = renumbered[at];
    Duration until = end(at);
    for (auto one = chain.begin(); one != chain.end(); ++one) {
      until += one->end;
      if (one + 1 == chain.end() || kind(one[1]) != kind(*one)) {
        path = compacted.extend(path, one->owner, one->part, until);
      }
    }
    renumbered[last] = path;
  }
  for (Path* path : kept) {
    *path = renumbered[*path];
  }
  stretches_.assign(compacted.stretches_.begin(), compacted.stretches_.end());
}

CriticalPath PathTree::summarise(Path path) const {
  CriticalPath sums;
  for (; path != 0; path = stretches_[path].before) {
    const auto& [until, before, owner, part] = stretches_[path];
    const Duration length = until - end(before);
    sums.parts[part] += length;
    sums.by_rank[owner.rank][part] += length;
    sums.by_phase[owner.phase][part] += length;
  }
  return sums;
}

}  // namespace gapsim
