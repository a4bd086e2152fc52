#include "capture/benchmark/node.hpp"

#include <mpi.h>

#include <ctime>
#include <optional>

#include "capture/benchmark/clock.hpp"
#include "sim/fit/statistics.hpp"

namespace gapsim::benchmark {
namespace {

std::optional<double> control_variable(const char* name) {
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle{};
  if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
      MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS) {
    return {};
  }
  // Wide enough for any one integer, and little-endian machines fill it from the low end.
  std::uint64_t value = 0;
  const bool read = count == 1 && MPI_T_cvar_read(handle, &value) == MPI_SUCCESS;
  MPI_T_cvar_handle_free(&handle);
  return read ? std::optional{static_cast<double>(value)} : std::nullopt;
}

void describe_library(Log& log) {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  log.fact("mpi", version.data());

  int threads = 0;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &threads) != MPI_SUCCESS) {
    return;
  }
  for (const char* name : {"btl_vader_eager_limit", "btl_sm_eager_limit", "btl_tcp_eager_limit",
                           "btl_openib_eager_limit", "MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE"}) {
    if (const auto value = control_variable(name)) {
      log.fact(std::string{"mpi_t."} + name, *value);
    }
  }
  MPI_T_finalize();
}

/// Multiply-adds over arrays that stay in the first-level cache, as compiled code runs them.
double flop_rate(double seconds) {
  constexpr std::size_t length = 1024;
  constexpr int sweeps = 100;
  const std::vector<double> source(length, 1.0);
  std::vector<double> sum(length, 1.0);
  std::vector<double> rates;
  for (const double end = now() + seconds; rates.empty() || now() < end;) {
    const double start = now();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (std::size_t i = 0; i < length; ++i) {
        sum[i] = 0.5 * sum[i] + source[i];
      }
      asm volatile("" : : "r"(sum.data()) : "memory");
    }
    rates.push_back(2.0 * length * sweeps / (now() - start));
  }
  return fit::median(rates);
}

/// A loop that only reads the clock sees every interruption as a jump.
void measure_noise(Log& log, double seconds) {
  constexpr double shortest_detour = 1e-6;
  const double start = now();
  double last = start;
  double lost = 0;
  double longest = 0;
  while (last < start + seconds) {
    const double step = now() - last;
    lost += step > shortest_detour ? step : 0;
    longest = std::max(longest, step);
    last += step;
  }
  log.fact("noise_share", lost / (last - start));
  log.fact("longest_detour_s", longest);
}

void measure_memory(Log& log, double seconds) {
  constexpr int elements = 32768;
  const std::vector<double> source(elements, 1.0);
  std::vector<double> target(elements);
  const auto note = [&](fit::Experiment experiment, double start) {
    log.add({.scope = fit::Scope::within_node,
             .experiment = experiment,
             .bytes = elements * sizeof(double),
             .at = start,
             .seconds = now() - start});
  };
  const double end = now() + seconds;
  for (int repeat = 0; repeat < 3 || (repeat < 50 && now() < end); ++repeat) {
    double start = now();
    MPI_Reduce_local(source.data(), target.data(), elements, MPI_DOUBLE, MPI_SUM);
    note(fit::Experiment::reduce, start);
    start = now();
    MPI_Sendrecv(source.data(), elements, MPI_DOUBLE, 0, 0, target.data(), elements, MPI_DOUBLE, 0,
                 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    note(fit::Experiment::self_copy, start);
  }
}

}  // namespace

void describe_setup(const Layout& layout, Log& log) {
  std::array<char, MPI_MAX_PROCESSOR_NAME> text{};
  int length = 0;
  MPI_Get_processor_name(text.data(), &length);
  log.fact("host", text.data());
  const std::time_t today = std::time(nullptr);
  std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", std::gmtime(&today));
  log.fact("date", text.data());
  log.fact("ranks", layout.ranks);
  log.fact("nodes", layout.nodes);
  log.fact("ranks_per_node", layout.ranks_per_node);
  log.fact("machine_ranks", layout.machine_ranks);
  log.fact("machine_cores", layout.machine_cores);
  describe_library(log);
}

void measure_node(Log& log, double seconds) {
  log.fact("flop_rate", flop_rate(0.2 * seconds));
  measure_noise(log, 0.7 * seconds);
  measure_memory(log, 0.1 * seconds);
}

}  // namespace gapsim::benchmark
