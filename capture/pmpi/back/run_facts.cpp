#include "capture/pmpi/back/run_facts.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "capture/pmpi/timeline/process_facts.hpp"

namespace gapsim::pmpi {
namespace {

/// Its first line, up to any comma, with single spaces: "Open MPI v4.1.4".
std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> text{};
  int length = 0;
  PMPI_Get_library_version(text.data(), &length);
  const std::string all = text.data();
  std::istringstream words{all.substr(0, all.find_first_of(",\n"))};
  std::string version;
  for (std::string word; words >> word;) {
    version.append(version.empty() ? "" : " ").append(word);
  }
  return version;
}

/// An MCA parameter as Open MPI holds it, from whichever source; zero in any other MPI. The
/// standard way, MPI_T, would load every component of the library.
template <class Value>
Value parameter(const std::string& name) {
  const auto find = reinterpret_cast<int (*)(const char*, int*)>(
      dlsym(RTLD_DEFAULT, "mca_base_var_find_by_name"));
  const auto get = reinterpret_cast<int (*)(int, const Value**, void*, void*)>(
      dlsym(RTLD_DEFAULT, "mca_base_var_get_value"));
  int index = 0;
  const Value* value = nullptr;
  const bool known = find != nullptr && get != nullptr && find(name.c_str(), &index) == 0 &&
                     get(index, &value, nullptr, nullptr) == 0 && value != nullptr;
  return known ? *value : Value{};
}

}  // namespace

std::vector<Property> run_facts() {
  std::vector<Property> facts{
      {"command", command_line()}, {"mpi_library", library_version()}, {"date", date_now()}};
  if (!parameter<bool>("coll_tuned_use_dynamic_rules")) {
    return facts;
  }
  for (const std::string collective :
       {"allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier", "bcast",
        "exscan", "gather", "reduce", "reduce_scatter", "reduce_scatter_block", "scan",
        "scatter"}) {
    const std::string name = "coll_tuned_" + collective + "_algorithm";
    if (const int forced = parameter<int>(name); forced != 0) {
      const int segment = parameter<int>(name + "_segmentsize");
      facts.push_back(
          {"collectives." + collective,
           std::to_string(forced) + (segment > 0 ? "," + std::to_string(segment) : "")});
    }
  }
  return facts;
}

}  // namespace gapsim::pmpi
