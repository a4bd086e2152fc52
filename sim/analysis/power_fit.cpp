#include "sim/analysis/power_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <sstream>
#include <utility>

#include "sim/base/files.hpp"
#include "sim/base/text.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim {
namespace {

constexpr std::uintmax_t most_log_bytes = 1U << 28U;
constexpr std::size_t fewest_readings = 5;

std::optional<double> next_number(std::istream& cells) {
  std::string cell;
  std::getline(cells, cell, ',');
  constexpr const char* padding = " \t\r\"";
  cell.erase(cell.find_last_not_of(padding) + 1);
  cell.erase(0, cell.find_first_not_of(padding));
  double number = 0;
  const auto [end, fault] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  const bool whole = fault == std::errc{} && end == cell.data() + cell.size();
  return whole && std::abs(number) < 1e15 ? std::optional{number} : std::nullopt;
}

void add_reading(const std::string& line, const Location& where, bool may_be_heading,
                 std::vector<Point>& readings) {
  if (line.find_first_of(std::string_view{";\0", 2}) != std::string::npos ||
      line.find('\r') < line.size() - 1) {
    throw InputError{where, "the log has semicolons, bare carriage returns or UTF-16 text",
                     "save it as UTF-8 CSV, with commas between cells and a point for decimals"};
  }
  std::istringstream cells{line};
  const std::optional<double> seconds = next_number(cells);
  const std::optional<double> watts = next_number(cells);
  if (!seconds && !watts && may_be_heading) {
    return;
  }
  if (!seconds || !watts || *watts < 0) {
    throw InputError{where, fmt::format("'{}' is not a reading", printable(line.substr(0, 60))),
                     "start each line with seconds, a comma and watts, as in 12.5,231.4"};
  }
  if (!readings.empty() && *seconds <= readings.back().x) {
    throw InputError{where, "the time does not advance",
                     "put seconds in the first column, in order and without repeats"};
  }
  readings.push_back({*seconds, *watts});
}

/// For each reading after the first, the mean number of ranks that computed, and that were in MPI.
using Activity = std::array<std::vector<double>, 2>;

Activity activity_of(const Trace& trace, const std::vector<double>& edges) {
  Nanoseconds origin = Nanoseconds::max();
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    if (MeasuredCursor cursor{trace, rank}; cursor.next() != nullptr) {
      origin = std::min(origin, cursor.end());
    }
  }
  const auto seconds = [&](Nanoseconds time) { return to_seconds(time - origin); };
  Activity activity;
  activity.fill(std::vector<double>(edges.size() - 1));
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    MeasuredCursor cursor{trace, rank};
    cursor.next();
    double now = seconds(cursor.end());
    std::size_t reading = 0;
    const auto spend = [&](std::vector<double>* ranks, double until) {
      for (; reading + 1 < edges.size(); ++reading) {
        const double overlap = std::min(until, edges[reading + 1]) - std::max(now, edges[reading]);
        if (ranks != nullptr && overlap > 0) {
          (*ranks)[reading] += overlap / (edges[reading + 1] - edges[reading]);
        }
        if (edges[reading + 1] > until) {
          break;
        }
      }
      now = until;
    };
    while (const Call* call = cursor.next()) {
      spend(activity.data(), seconds(cursor.start()));
      const bool sleeps = call->operation == Operation::delay || is_file_access(call->operation);
      spend(sleeps ? nullptr : &activity[1], seconds(cursor.end()));
    }
  }
  return activity;
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double covariance(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
         mean_of(a) * mean_of(b);
}

/// The watts of a core that computes, and of one in MPI.
std::array<double, 2> core_watts(const Activity& activity, const std::vector<double>& watts,
                                 const MeterLog& log, PowerFit& fit) {
  const auto& [computing, in_mpi] = activity;
  std::vector<double> busy(watts.size());
  std::ranges::transform(computing, in_mpi, busy.begin(), std::plus{});
  if (covariance(busy, busy) <= 1e-4 * std::pow(mean_of(busy), 2)) {
    throw InputError{{log.source},
                     "the log must cover both the run and some idle time before or after it",
                     "log for longer, and give the meter's time at the run's start with --start"};
  }
  const double cc = covariance(computing, computing);
  const double mm = covariance(in_mpi, in_mpi);
  const double cm = covariance(computing, in_mpi);
  const double determinant = cc * mm - cm * cm;
  if (determinant <= 1e-3 * cc * mm || std::min(cc, mm) < 1e-4 * std::max(cc, mm)) {
    fit.warnings.emplace_back(
        "Computation and MPI mix alike in every reading, so both get the same power.");
    const double both = covariance(busy, watts) / covariance(busy, busy);
    return {both, both};
  }
  const double cw = covariance(computing, watts);
  const double mw = covariance(in_mpi, watts);
  return {(cw * mm - mw * cm) / determinant, (mw * cc - cw * cm) / determinant};
}

}  // namespace

MeterLog read_meter_log(const std::filesystem::path& file) {
  MeterLog log{file.string()};
  std::error_code unreadable;
  if (std::filesystem::file_size(file, unreadable) > most_log_bytes && !unreadable) {
    throw InputError{{log.source}, "the log is above the limit of 256 MiB", "cut it to the run"};
  }
  std::istringstream lines{read_text(file, "meter's log")};
  Location where{log.source};
  bool first = true;
  for (std::string line; ++where.line, std::getline(lines, line);) {
    if (line.find_first_not_of(" \t\r,") != std::string::npos && !line.starts_with("# ")) {
      add_reading(line, where, std::exchange(first, false), log.readings);
    }
  }
  if (log.readings.size() < fewest_readings) {
    throw InputError{{log.source},
                     fmt::format("the log has {}", counted(log.readings.size(), "reading")),
                     fmt::format("give at least {} lines of seconds,watts", fewest_readings)};
  }
  return log;
}

PowerFit fit_power(const Trace& trace, const MeterLog& log, std::optional<double> start) {
  if (!trace.measured()) {
    throw InputError{{trace.directory().string()},
                     "the trace holds no measured times",
                     "record the run that the meter logged with 'gapsim capture'"};
  }
  std::vector<double> edges;
  std::vector<double> watts;
  for (const Point& reading : log.readings) {
    edges.push_back(reading.x - start.value_or(log.readings.front().x));
    watts.push_back(reading.y);
  }
  watts.erase(watts.begin());
  const Activity activity = activity_of(trace, edges);

  const std::vector<std::int32_t> hosts = trace.recorded_nodes();
  PowerFit fit{.nodes = hosts.empty() ? 1 : std::ranges::max(hosts) + 1};
  const auto [compute, poll] = core_watts(activity, watts, log, fit);
  const double base = mean_of(watts) - compute * mean_of(activity[0]) - poll * mean_of(activity[1]);
  if (std::min({base, compute, poll}) < 0) {
    fit.warnings.emplace_back("A value came out negative and is given as 0W; check --start.");
  }
  fit.power = {.base = std::max(base, 0.0) / fit.nodes,
               .compute = std::max(compute, 0.0),
               .poll = std::max(poll, 0.0),
               .copy = std::max(poll, 0.0)};
  for (std::size_t at = 0; at < watts.size(); ++at) {
    const double model = fit.power.base * fit.nodes + fit.power.compute * activity[0][at] +
                         fit.power.poll * activity[1][at];
    fit.measured.push_back({edges[at + 1], watts[at]});
    fit.fitted.push_back({edges[at + 1], model});
    fit.error += std::pow(model - watts[at], 2);
  }
  fit.error = std::sqrt(fit.error / static_cast<double>(watts.size()));
  return fit;
}

}  // namespace gapsim
