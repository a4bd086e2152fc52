#include "sim/convert/mpi_functions.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "sim/trace/operation_names.hpp"

namespace gapsim::formats {
namespace {

using Form = FunctionKind::Form;
using Reach = FunctionKind::Reach;
using Kinds = std::map<std::string, FunctionKind, std::less<>>;

// clang-format off
constexpr auto local_prefixes = std::to_array<std::string_view>({
    "Add_error", "Address", "Aint_", "Alloc_mem", "Attr_", "Buffer_", "Cart_coords", "Cart_get",
    "Cart_map", "Cart_rank", "Cart_shift", "Cartdim_get", "Comm_compare", "Comm_create_errhandler",
    "Comm_create_keyval", "Comm_delete_attr", "Comm_free", "Comm_get_", "Comm_group", "Comm_rank",
    "Comm_remote_", "Comm_set_attr", "Comm_set_errhandler", "Comm_set_name", "Comm_size",
    "Comm_test_inter", "Dims_create", "Dist_graph_neighbors", "Errhandler_", "Error_", "Finalized",
    "Free_mem", "Get_address", "Get_count", "Get_elements", "Get_library_version",
    "Get_processor_name", "Get_version", "Graph_get", "Graph_map", "Graph_neighbors",
    "Graphdims_get", "Group_", "Info_", "Initialized", "Is_thread_main", "Keyval_", "Op_", "Pack",
    "Pcontrol", "Query_thread", "Status_", "Test_cancelled", "Topo_test", "Type_", "Unpack", "Wtick",
    "Wtime"});
// clang-format on

/// "Bcast" brings "Ibcast" and "Bcast_init" with it.
void add_family(Kinds& kinds, const std::string& name, Operation operation,
                Flag flags = Flag::none) {
  const auto lower = static_cast<char>(name.front() - 'A' + 'a');
  kinds[name] = {operation, Form::plain, flags};
  kinds[std::string{'I', lower} + name.substr(1)] = {operation, Form::non_blocking, flags};
  kinds[name + "_init"] = {operation, Form::persistent, flags};
}

Kinds known_functions() {
  Kinds kinds{{"Init", {Operation::local, Form::init}},
              {"Init_thread", {Operation::local, Form::init}},
              {"Finalize", {Operation::local, Form::finalize}},
              {"Start", {Operation::local, Form::start}},
              {"Startall", {Operation::local, Form::start, Flag::none, Reach::all}},
              {"Sendrecv", {Operation::sendrecv}},
              {"Sendrecv_replace", {Operation::sendrecv}},
              {"Request_free", {Operation::release}},
              // The receive that follows a probe does its waiting.
              {"Probe", {Operation::poll}},
              {"Iprobe", {Operation::poll}},
              {"Improbe", {Operation::poll}}};
  add_family(kinds, "Send", Operation::send);
  add_family(kinds, "Rsend", Operation::send);
  add_family(kinds, "Ssend", Operation::send, Flag::synchronous);
  add_family(kinds, "Bsend", Operation::send, Flag::buffered);
  add_family(kinds, "Recv", Operation::receive);
  for (auto number = static_cast<int>(Operation::barrier);
       number <= static_cast<int>(Operation::exscan); ++number) {
    const auto operation = static_cast<Operation>(number);
    add_family(kinds, collective_function(operation).substr(4), operation);
  }
  for (const auto& [suffix, reach] : {std::pair<std::string, Reach>{"", Reach::one},
                                      {"any", Reach::any},
                                      {"some", Reach::any},
                                      {"all", Reach::all}}) {
    kinds["Wait" + suffix] = {Operation::wait, Form::plain, Flag::none, reach};
    kinds["Test" + suffix] = {Operation::wait, Form::test, Flag::none, reach};
  }
  for (const char* name : {"Comm_dup", "Comm_split", "Comm_create", "Cart_create", "Cart_sub"}) {
    kinds[name] = {Operation::agree};
  }
  return kinds;
}

}  // namespace

FunctionKind kind_of_function(std::string_view name) {
  static const Kinds kinds = known_functions();
  if (!name.starts_with("MPI_")) {
    return {};
  }
  name.remove_prefix(4);
  if (const auto found = kinds.find(name); found != kinds.end()) {
    return found->second;
  }
  const bool local = std::ranges::any_of(
      local_prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  return {local ? Operation::local : Operation::unmodelled};
}

}  // namespace gapsim::formats
