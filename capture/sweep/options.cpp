#include "capture/sweep/options.hpp"

#include <getopt.h>
#include <mpi.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gapsim::sweep {

const char* const usage = R"(usage: mpirun -np N gapsim-sweep [OPTION...]

Solves one-group neutron transport in a box with a uniform source, by wavefront sweeps.

  --grid XxYxZ          cells in the whole box (64x64x64)
  --decomposition PxQ   ranks along x and y (as square as possible)
  --k-block N           z-planes in a pipeline stage (4)
  --angle-block N       directions in a pipeline stage (3)
  --order N             2, 4, 6 or 8, for 1, 3, 6 or 10 directions an octant (6)
  --iterations N        the most source iterations (100)
  --tolerance E         stop when no cell's flux changes by this share; 0 never stops (1e-6)
  --cell-width W        in mean free paths (0.1)
  --scattering C        the share of collisions that scatter, from 0 to 1 (0.5)
)";

namespace {

constexpr int most_cells_a_side = 20000;

void require(bool holds, const std::string& cause) {
  if (!holds) {
    throw std::invalid_argument{cause};
  }
}

/// N numbers joined by 'x', each from `least` to `most`.
template <class Number, std::size_t N>
std::array<Number, N> parse_list(const option& name, Number least, Number most) {
  std::istringstream text{optarg};
  std::array<Number, N> numbers{};
  bool sound = true;
  for (std::size_t i = 0; i < N; ++i) {
    sound = sound && (i == 0 || text.get() == 'x') && (text >> numbers[i]) && numbers[i] >= least &&
            numbers[i] <= most;
  }
  std::ostringstream cause;
  cause << "--" << name.name << " takes " << (N == 1 ? "a number" : std::to_string(N) + " numbers")
        << " from " << least << " to " << most << (N == 1 ? "" : " joined by 'x'") << ", not '"
        << optarg << "'";
  require(sound && text.eof(), cause.str());
  return numbers;
}

template <class Number>
Number parse_number(const option& name, Number least, Number most) {
  return parse_list<Number, 1>(name, least, most)[0];
}

void apply(const option& given, Options& options) {
  switch (given.val) {
    case 'g':
      options.cells = parse_list<int, 3>(given, 1, most_cells_a_side);
      break;
    case 'd':
      options.processes = parse_list<int, 2>(given, 1, most_cells_a_side);
      break;
    case 'k':
      options.k_block = parse_number(given, 1, most_cells_a_side);
      break;
    case 'a':
      options.angle_block = parse_number(given, 1, 100);
      break;
    case 'o':
      options.order = parse_number(given, 2, 8);
      break;
    case 'i':
      options.iterations = parse_number(given, 1, 1'000'000'000);
      break;
    case 't':
      options.tolerance = parse_number(given, 0.0, 1.0);
      break;
    case 'w':
      options.cell_width = parse_number(given, 1e-6, 1e6);
      break;
    case 's':
      options.scattering = parse_number(given, 0.0, 1.0);
      break;
    default:
      options.help = true;
  }
}

void fit_to(int ranks, Options& options) {
  require(options.order % 2 == 0, "--order must be even");
  if (options.processes[0] == 0) {
    MPI_Dims_create(ranks, 2, options.processes.data());
  }
  const auto [along_x, along_y] = options.processes;
  const std::string shape = std::to_string(along_x) + "x" + std::to_string(along_y);
  require(along_x * along_y == ranks, "a " + shape + " decomposition needs " +
                                          std::to_string(along_x * along_y) + " ranks, not " +
                                          std::to_string(ranks));
  require(along_x <= options.cells[0] && along_y <= options.cells[1],
          "a " + shape + " decomposition leaves ranks without cells; enlarge --grid");
  options.k_block = std::min(options.k_block, options.cells[2]);
}

}  // namespace

Options parse_options(int argc, char** argv, int ranks) {
  static constexpr option known[] = {{"grid", required_argument, nullptr, 'g'},
                                     {"decomposition", required_argument, nullptr, 'd'},
                                     {"k-block", required_argument, nullptr, 'k'},
                                     {"angle-block", required_argument, nullptr, 'a'},
                                     {"order", required_argument, nullptr, 'o'},
                                     {"iterations", required_argument, nullptr, 'i'},
                                     {"tolerance", required_argument, nullptr, 't'},
                                     {"cell-width", required_argument, nullptr, 'w'},
                                     {"scattering", required_argument, nullptr, 's'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}};
  Options options;
  opterr = 0;  // Or every rank would complain.
  for (int index = 0, code = 0; (code = getopt_long(argc, argv, ":", known, &index)) != -1;) {
    const std::string word = argv[optind - 1];
    require(code != ':', word + " needs a value");
    require(code != '?', "there is no option '" + word + "'");
    apply(known[index], options);
  }
  require(optind == argc, "it takes options only, not '" + std::string{argv[argc - 1]} + "'");
  if (!options.help) {
    fit_to(ranks, options);
  }
  return options;
}

}  // namespace gapsim::sweep
