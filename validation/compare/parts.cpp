#include "validation/compare/parts.hpp"

#include <fmt/core.h>

namespace gapsim::validation {
namespace {

class Splitter {
 public:
  Splitter(const Comparison& comparison, Seconds between_runs)
      : comparison_{comparison},
        free_{comparison.errors},
        own_{comparison.own_errors},
        between_runs_{between_runs} {}

  [[nodiscard]] Split by_operation() const {
    std::map<std::string, std::pair<Account, Account>> functions;
    for (const auto& [site, number] : free_.sites.all()) {
      auto& [all, own] = functions[comparison_.trace().function_names()[site.function]];
      all += free_.by_site[number];
      own += own_at(site);
    }
    std::vector<Part> parts{computation()};
    for (const auto& [name, accounts] : functions) {
      parts.push_back(part(name, accounts.first, accounts.second));
    }
    return finish("operation", std::move(parts));
  }

  [[nodiscard]] Split by_size() const {
    std::vector<Part> parts{computation()};
    for (std::size_t size = 0; size < free_.by_size.size(); ++size) {
      if (free_.by_size[size].calls > 0) {
        parts.push_back(part(size == Ledger::no_size ? "no message" : free_.sizes[size].text(),
                             free_.by_size[size], own_.by_size[size]));
      }
    }
    return finish("size", std::move(parts));
  }

  [[nodiscard]] Split by_phase() const {
    std::vector<Part> parts;
    for (const auto& [phase, account] : free_.by_phase) {
      const auto own = own_.by_phase.find(phase);
      parts.push_back(part(fmt::format("phase {}", phase), account,
                           own == own_.by_phase.end() ? Account{} : own->second));
    }
    return finish("phase", std::move(parts));
  }

  [[nodiscard]] Split by_rank() const {
    std::vector<Part> parts;
    for (std::size_t rank = 0; rank < free_.by_rank.size(); ++rank) {
      parts.push_back(part(fmt::format("rank {}", rank), free_.by_rank[rank], own_.by_rank[rank]));
    }
    return finish("rank", std::move(parts));
  }

  [[nodiscard]] Split by_site() const {
    std::vector<Site> sites;
    std::vector<Part> parts;
    for (const auto& [site, number] : free_.sites.all()) {
      sites.push_back(site);
      parts.push_back(part({}, free_.by_site[number], own_at(site)));
    }
    const std::vector<std::string> names = name_sites(comparison_.trace(), sites);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      parts[index].name = names[index];
    }
    parts.push_back(computation());
    return finish("site", std::move(parts));
  }

 private:
  [[nodiscard]] Part part(std::string name, const Account& all, const Account& own) const {
    const double ranks = comparison_.trace().ranks();
    return {std::move(name), all.calls, all.measured / ranks, all.error / ranks, own.error / ranks};
  }

  [[nodiscard]] Part computation() const {
    return part("computation", free_.computation, free_.computation);
  }

  [[nodiscard]] Account own_at(const Site& site) const {
    const auto found = own_.sites.all().find(site);
    return found == own_.sites.all().end() ? Account{} : own_.by_site[found->second];
  }

  /// The ranks' parts add up to the mean rank's error, and the run ends with its last rank.
  [[nodiscard]] Split finish(std::string by, std::vector<Part> parts) const {
    Part rest{.name = comparison_.prediction.cut_short.empty()
                          ? "waiting for the last rank"
                          : "waiting for the last rank, and calls not replayed",
              .measured = comparison_.measured.time,
              .error = comparison_.prediction.time - comparison_.measured.time};
    for (const Part& one : parts) {
      rest.measured -= one.measured;
      rest.error -= one.error;
    }
    parts.push_back(rest);
    std::erase_if(parts, [](const Part& one) { return one.measured == 0s && one.error == 0s; });
    if (between_runs_.count() != 0) {
      parts.push_back({"difference between the recordings", 0, {}, between_runs_, between_runs_});
    }
    std::ranges::stable_sort(parts, std::greater{}, [](const Part& one) {
      return std::chrono::abs(one.error) + std::chrono::abs(one.own);
    });
    return {std::move(by), std::move(parts)};
  }

  const Comparison& comparison_;
  const Ledger& free_;
  const Ledger& own_;
  Seconds between_runs_;
};

}  // namespace

std::vector<std::string> part_cells(const Part& part) {
  return {part.name, part.calls == 0 ? "" : with_commas(part.calls), time_text(part.measured),
          signed_text(part.error), signed_text(part.own)};
}

Split Split::shortened(std::size_t most) const {
  if (parts.size() <= most) {
    return *this;
  }
  const std::span small = std::span{parts}.subspan(most - 1);
  Split shorter{by, {parts.begin(), parts.end() - std::ssize(small)}};
  Part& joined = shorter.parts.emplace_back(Part{counted(small.size(), "smaller part")});
  for (const Part& part : small) {
    joined.calls += part.calls;
    joined.measured += part.measured;
    joined.error += part.error;
    joined.own += part.own;
  }
  return shorter;
}

std::vector<Split> split_error(const Comparison& comparison, Seconds between_runs) {
  const Splitter splitter{comparison, between_runs};
  return {splitter.by_operation(), splitter.by_size(), splitter.by_phase(), splitter.by_rank(),
          splitter.by_site()};
}

}  // namespace gapsim::validation
