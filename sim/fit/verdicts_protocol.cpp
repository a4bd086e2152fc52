// LogGP knows one kind of message, which moves whatever the two programs are doing.

#include <fmt/core.h>

#include <algorithm>

#include "sim/fit/verdict.hpp"

namespace gapsim::fit {
namespace {

using enum Plot::Unit;
using enum Plot::Mark;

std::string progress_answer(bool without_sender, bool without_receiver) {
  if (without_sender && without_receiver) {
    return "Yes. A large message moves while either side sleeps outside MPI.";
  }
  if (without_sender) {
    return "No. The receiver fetches a large message while its sender sleeps, but nothing moves "
           "while the receiver does.";
  }
  return without_receiver ? "No. A large message waits for its sender to enter MPI again."
                          : "No. A large message waits while either side is outside MPI.";
}

/// MPI_T has a limit for each of the library's transports, used or not, and it includes a header.
void compare_with_library(const Evidence& evidence, Verdict& verdict) {
  constexpr std::string_view prefix = "mpi_t.";
  constexpr double largest_header = 256;
  std::string stated;
  for (const auto& [key, value] : evidence.set.facts) {
    if (!key.starts_with(prefix)) {
      continue;
    }
    const double limit = evidence.set.number(key).value_or(0);
    const double header = limit - static_cast<double>(evidence.seen.eager->passed);
    const std::string setting = fmt::format("{} = {}", key.substr(prefix.size()), limit);
    if (header >= 0 && header <= largest_header) {
      verdict.answer += fmt::format(" MPI_T agrees: {}, with a header of {} B.", setting, header);
      verdict.numbers.emplace_back("mpi_t_limit_bytes", limit);
      return;
    }
    stated += (stated.empty() ? "" : ", ") + setting;
  }
  if (!stated.empty()) {
    verdict.answer += fmt::format(" No limit from MPI_T matches ({}).", stated);
  }
}

std::string eager_answer(const Switch& eager) {
  if (eager.is_exact() && eager.probed) {
    return fmt::format("Above {} B.", eager.passed);
  }
  return fmt::format(
      "Between {} B and {} B, {}.", eager.passed, eager.refused,
      eager.probed ? "as near as the budget allowed" : "judging by a jump in the time of a send");
}

}  // namespace

Verdict progress_verdict(const Evidence& evidence) {
  Verdict verdict{"Is there asynchronous progress?"};
  const Behaviour& seen = evidence.seen;
  if (!seen.moves_while_sender_sleeps || !seen.moves_while_receiver_sleeps) {
    return verdict;
  }
  const bool without_sender = *seen.moves_while_sender_sleeps;
  const bool without_receiver = *seen.moves_while_receiver_sleeps;
  verdict.conclude(without_sender && without_receiver,
                   progress_answer(without_sender, without_receiver));
  verdict.plot = {"A rendezvous message while one side sleeps",
                  {.categories = {"sender sleeps", "receiver sleeps"}},
                  {"time", seconds},
                  {{"the sleep", bars}, {"the other side's call", bars}}};
  for (double place = 0;
       const auto probe : {Experiment::sender_asleep, Experiment::receiver_asleep}) {
    const Sample& best =
        *std::ranges::min_element(evidence.timings.of(probe), {},
                                  [](const Sample& each) { return each.seconds - each.pause; });
    verdict.plot.series[0].points.push_back({place, best.pause});
    verdict.plot.series[1].points.push_back({place++, best.seconds});
    verdict.numbers.emplace_back(fmt::format("{}_sleep_seconds", name_of(probe)), best.pause);
    verdict.numbers.emplace_back(fmt::format("{}_call_seconds", name_of(probe)), best.seconds);
  }
  return verdict;
}

Verdict eager_verdict(const Evidence& evidence) {
  Verdict verdict{"Where does eager become rendezvous?"};
  const Timings& timings = evidence.timings;
  const Behaviour& seen = evidence.seen;
  verdict.plot = {"The time of a send",
                  {"message size", bytes, true},
                  {"time", seconds, true},
                  {{"MPI_Send", dots, timings.by_size(Experiment::send)},
                   {"MPI_Isend", dots, timings.by_size(Experiment::isend)}}};
  if (!seen.eager) {
    const Curve probed = timings.by_size(Experiment::unmatched_send);
    if (!probed.empty()) {
      verdict.conclude(true, fmt::format("Nowhere up to {}, the largest size that there was time "
                                         "to try.",
                                         size_text(probed.back().x)));
    }
    return verdict;
  }
  verdict.conclude(false, eager_answer(*seen.eager));
  verdict.numbers.emplace_back("eager_limit_bytes", seen.eager->passed);
  compare_with_library(evidence, verdict);
  const auto mark = [&](const char* name, const Switch& limit) {
    const std::vector<double> times = heights(timings.one_way());
    const auto size = static_cast<double>(limit.passed);
    verdict.plot.series.push_back(
        {name, dashes, {{size, times.front() / 10}, {size, times.back()}}});
  };
  mark("eager limit", *seen.eager);
  if (seen.inlined) {
    verdict.answer += fmt::format(" Above {} B a send waits until its receiver is inside MPI.",
                                  seen.inlined->passed);
    verdict.numbers.emplace_back("inline_limit_bytes", seen.inlined->passed);
    mark("inline limit", *seen.inlined);
  }
  return verdict;
}

}  // namespace gapsim::fit
