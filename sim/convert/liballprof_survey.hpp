#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "sim/convert/liballprof_line.hpp"
#include "sim/convert/measured_rank.hpp"

namespace gapsim::formats::liballprof {

/// liballprof logs where MPI put a result, and not the result. A first reading of all ranks works
/// out the two that matter: the members of each communicator, and which tests succeeded.
struct Survey {
  struct OfRank {
    /// By line, the communicator that a handle means from there on: null if that is unknown.
    std::map<std::size_t, const Communicator*> bindings;
    /// Lines of the last test of a request before its variable is used again.
    std::set<std::size_t> last_tests;
  };

  Survey(const std::vector<std::filesystem::path>& files, Functions& functions);

  std::vector<OfRank> ranks;
  std::deque<Communicator> communicators;  ///< The world, self, and then those that were made.
  bool guessed = false;                    ///< A handle fitted several new communicators.
};

/// The place of the communicator among the call's arguments, if it has one that matters.
std::optional<std::size_t> communicator_argument(const FunctionKind& kind, const Line& line);

}  // namespace gapsim::formats::liballprof
