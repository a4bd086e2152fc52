// A transport solver with the structure of Sweep3D, as a real program to record and predict.

#include <mpi.h>

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "capture/sweep/sweeper.hpp"

namespace gapsim::sweep {
namespace {

struct Solution {
  std::vector<double> flux;
  double leakage = 0;  ///< This rank's.
  int iterations = 0;
  double change = 1;  ///< The largest relative change of any cell in the last iteration.
};

/// Source iteration: each sweep's flux gives the scattering source of the next.
Solution solve(const Options& options, const Column& column) {
  Sweeper sweeper{options, column};
  Solution solution{std::vector<double>(column.size())};
  std::vector<double> before(column.size());
  std::vector<double> source(column.size());
  do {
    before.swap(solution.flux);
    std::ranges::transform(before, source.begin(),
                           [&](double flux) { return 1 + options.scattering * flux; });
    solution.leakage = sweeper.sweep(source, solution.flux);
    double change = 0;
    for (std::size_t cell = 0; cell < column.size(); ++cell) {
      change = std::max(change, std::abs(1 - before[cell] / solution.flux[cell]));
    }
    MPI_Allreduce(&change, &solution.change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  } while (++solution.iterations < options.iterations && solution.change >= options.tolerance);
  return solution;
}

struct Totals {
  double flux = 0;
  double central_flux = 0;
  double leakage = 0;
  /// Of every cell's place and bits. Integer addition has no order, so no decomposition changes it.
  std::uint64_t checksum = 0;
};

/// Valid on rank 0.
Totals add_up(const Options& options, const Column& column, const Solution& solution) {
  const auto [width, height, depth] = options.cells;
  Totals totals;
  double flux_sum = 0;
  double central_flux = 0;
  std::uint64_t checksum = 0;
  auto flux = solution.flux.begin();
  for (int k = 0; k < depth; ++k) {
    for (int j = column.first[1]; j < column.first[1] + column.cells[1]; ++j) {
      for (int i = column.first[0]; i < column.first[0] + column.cells[0]; ++i, ++flux) {
        flux_sum += *flux;
        central_flux += i == width / 2 && j == height / 2 && k == depth / 2 ? *flux : 0;
        const std::uint64_t place = (static_cast<std::uint64_t>(k) * height + j) * width + i;
        checksum += std::bit_cast<std::uint64_t>(*flux) * (2 * place + 1);
      }
    }
  }
  const std::array own{flux_sum, central_flux, solution.leakage};
  std::array<double, 3> all{};
  MPI_Reduce(own.data(), all.data(), all.size(), MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce(&checksum, &totals.checksum, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  return {all[0], all[1], all[2], totals.checksum};
}

void print(const Options& options, const Solution& solution, const Totals& totals, double seconds) {
  const auto [width, height, depth] = options.cells;
  const double cells = 1.0 * width * height * depth;
  const double cell_volume = std::pow(options.cell_width, 3);
  std::printf("problem        %dx%dx%d cells, S%d, on %dx%d ranks\n", width, height, depth,
              options.order, options.processes[0], options.processes[1]);
  std::printf("iterations     %d, %s (last change %.2g)\n", solution.iterations,
              solution.change < options.tolerance ? "converged" : "not converged", solution.change);
  std::printf("central flux   %.12g\n", totals.central_flux);
  std::printf("flux checksum  %016" PRIx64 "\n", totals.checksum);
  std::printf("emitted        %.12g\n", cells * cell_volume);
  std::printf("absorbed       %.12g\n", (1 - options.scattering) * totals.flux * cell_volume);
  std::printf("leaked         %.12g\n", totals.leakage);
  std::printf("seconds        %.6f\n", seconds);
}

void run(const Options& options, int rank) {
  const Column column{options, rank};
  const double start = MPI_Wtime();
  const Solution solution = solve(options, column);
  const double seconds = MPI_Wtime() - start;
  const Totals totals = add_up(options, column, solution);
  if (rank == 0) {
    print(options, solution, totals, seconds);
  }
}

}  // namespace
}  // namespace gapsim::sweep

int main(int argc, char** argv) {
  using namespace gapsim::sweep;
  constexpr int bad_usage = 2;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    if (const Options options = parse_options(argc, argv, ranks); !options.help) {
      run(options, rank);
    } else if (rank == 0) {
      std::fputs(usage, stdout);
    }
  } catch (const std::invalid_argument& error) {
    if (rank == 0) {
      std::fprintf(stderr, "gapsim-sweep: error: %s\n  fix: see gapsim-sweep --help\n",
                   error.what());
    }
    status = bad_usage;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gapsim-sweep: error: %s\n  fix: use a smaller --grid\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, bad_usage);
  }
  MPI_Finalize();
  return status;
}
