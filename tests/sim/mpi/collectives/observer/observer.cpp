// Runs a file of Cases on Open MPI, and writes the Traffic that its monitoring counted: for each
// sender, for each case, for each receiver.

#include <mpi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "sim/platform/collective_rules.hpp"
#include "tests/sim/mpi/collectives/case.hpp"

namespace gapsim::test {
namespace {

void require(int status, const std::string& what) {
  if (status != MPI_SUCCESS) {
    std::cerr << "this MPI does not offer " << what << "\n";
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

void set_variable(const std::string& name, int value) {
  int index = 0;
  int length = 0;
  MPI_T_cvar_handle handle{};
  require(MPI_T_cvar_get_index(name.c_str(), &index), name);
  require(MPI_T_cvar_handle_alloc(index, nullptr, &handle, &length), name);
  require(MPI_T_cvar_write(handle, &value), name);
  MPI_T_cvar_handle_free(&handle);
}

/// This rank's messages since the case began, for each receiver.
std::vector<Traffic> tally;
std::uint64_t tallied = 0;

/// A communicator keeps the algorithms that were forced when it was made.
MPI_Comm make_communicator(const Case& test, int rank) {
  MPI_Comm made = MPI_COMM_NULL;
  if (test.first_group > 0) {
    MPI_Comm side = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, test.own(rank).first, rank, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, test.others(rank).first, 0, &made);
    return made;
  }
  if (test.forced == 0 || test.operation == Operation::allgatherv) {  // A rules file forces it.
    return MPI_COMM_WORLD;
  }
  const auto index = static_cast<int>(test.operation) - static_cast<int>(Operation::barrier);
  const std::string variable =
      "coll_tuned_" + std::string{collective_names.at(index)} + "_algorithm";
  const auto force = [&](int algorithm, int segment) {
    set_variable(variable, algorithm);
    if (test.segment != 0) {
      set_variable(variable + "_segmentsize", segment);
    }
  };
  force(test.forced, test.segment);
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  force(0, 0);
  return made;
}

bool share_communicator(const Case& a, const Case& b) {
  return a.first_group == b.first_group && a.forced == b.forced && a.segment == b.segment &&
         (a.forced == 0 || a.operation == b.operation);
}

struct Blocks {
  std::vector<int> counts;
  std::vector<int> offsets;

  template <class CountOf>
  Blocks(Case::Group group, CountOf count_of) : counts(group.size), offsets(group.size) {
    for (int k = 0; k < group.size; ++k) {
      counts[k] = count_of(group.first + k);
    }
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  }
};

int root_argument(const Case& test, int rank) {
  if (test.others(rank).holds(test.root)) {
    return test.root - test.others(rank).first;
  }
  return rank == test.root ? MPI_ROOT : MPI_PROC_NULL;
}

struct Arguments {
  const void* out;
  void* in;
  MPI_Datatype type;
  MPI_Op op;
  MPI_Comm comm;
};

void make_communicator_as_case(const Case& test, MPI_Comm comm) {
  MPI_Comm made = MPI_COMM_NULL;
  if (test.elements == 0) {
    MPI_Comm_dup(comm, &made);
  } else {
    MPI_Comm_split(comm, 0, 0, &made);
  }
}

void call(const Case& test, int rank, const Arguments& arguments) {
  const auto [out, in, type, op, comm] = arguments;
  const auto run = [&](auto blocking_form, auto non_blocking_form, auto... given) {
    if (!test.non_blocking) {
      blocking_form(given..., arguments.comm);
      return;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    non_blocking_form(given..., arguments.comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  };
  const int n = test.elements;
  const int own = test.block(rank);
  const int root = root_argument(test, rank);
  const Blocks each{test.others(rank), [&](int peer) { return test.block(peer); }};
  const Blocks to{test.others(rank), [&](int peer) { return test.block(rank, peer); }};
  const Blocks from{test.others(rank), [&](int peer) { return test.block(peer, rank); }};
  const Blocks results{test.own(rank), [&](int member) { return test.result_block(member); }};
  const int sent = out == MPI_IN_PLACE ? 0 : n;
  using enum Operation;
  switch (test.operation) {
    case barrier:
      return run(MPI_Barrier, MPI_Ibarrier);
    case bcast:
      return run(MPI_Bcast, MPI_Ibcast, in, n, type, root);
    case gather:
      return run(MPI_Gather, MPI_Igather, out, n, type, in, n, type, root);
    case gatherv:
      return run(MPI_Gatherv, MPI_Igatherv, out, own, type, in, each.counts.data(),
                 each.offsets.data(), type, root);
    case scatter:
      return run(MPI_Scatter, MPI_Iscatter, out, n, type, in, n, type, root);
    case scatterv:
      return run(MPI_Scatterv, MPI_Iscatterv, out, each.counts.data(), each.offsets.data(), type,
                 in, own, type, root);
    case allgather:
      return run(MPI_Allgather, MPI_Iallgather, out, sent, type, in, n, type);
    case allgatherv:
      return run(MPI_Allgatherv, MPI_Iallgatherv, out, own, type, in, each.counts.data(),
                 each.offsets.data(), type);
    case alltoall:
      return run(MPI_Alltoall, MPI_Ialltoall, out, sent, type, in, n, type);
    case alltoallv:
      return run(MPI_Alltoallv, MPI_Ialltoallv, out, to.counts.data(), to.offsets.data(), type, in,
                 from.counts.data(), from.offsets.data(), type);
    case reduce:
      return run(MPI_Reduce, MPI_Ireduce, out, in, n, type, op, root);
    case allreduce:
      return run(MPI_Allreduce, MPI_Iallreduce, out, in, n, type, op);
    case reduce_scatter:
      return run(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, in, results.counts.data(), type, op);
    case reduce_scatter_block:
      return run(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, results.counts[0],
                 type, op);
    case scan:
      return run(MPI_Scan, MPI_Iscan, out, in, n, type, op);
    case exscan:
      return run(MPI_Exscan, MPI_Iexscan, out, in, n, type, op);
    default:
      return make_communicator_as_case(test, comm);
  }
}

void run_case(const Case& test, int rank, MPI_Comm comm, std::vector<char>& memory) {
  MPI_Datatype type{};
  MPI_Type_contiguous(test.element_size, MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Op op{};
  MPI_Op_create([](void*, void*, int*, MPI_Datatype*) {},
                has(test.flags, Flag::non_commutative) ? 0 : 1, &op);
  const void* out = has(test.flags, Flag::in_place) ? MPI_IN_PLACE : memory.data();
  call(test, rank, {out, &memory[memory.size() / 2], type, op, comm});
  MPI_Op_free(&op);
  MPI_Type_free(&type);
}

std::vector<Traffic> observe(const std::vector<Case>& cases, int rank) {
  std::size_t buffer = 0;
  for (const Case& test : cases) {
    const std::size_t blocks = test.first_group > 0 ? test.ranks * test.ranks : test.ranks + 1;
    buffer = std::max(buffer, blocks * test.elements * test.element_size);
  }
  std::vector<char> memory(2 * buffer);
  std::vector<Traffic> sent;
  MPI_Comm comm = MPI_COMM_WORLD;
  Case previous;
  for (const Case& test : cases) {
    if (!share_communicator(previous, test)) {
      comm = make_communicator(test, rank);
    }
    previous = test;
    tally.assign(test.ranks, {});
    tallied = 0;
    run_case(test, rank, comm, memory);
    sent.insert(sent.end(), tally.begin(), tally.end());
  }
  return sent;
}

void observe_file(const char* input, const char* output) {
  std::vector<Case> cases(std::filesystem::file_size(input) / sizeof(Case));
  std::ifstream{input, std::ios::binary}.read(
      reinterpret_cast<char*>(cases.data()),
      static_cast<std::streamsize>(cases.size() * sizeof(Case)));
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::vector<Traffic> sent = observe(cases, rank);
  const auto length = static_cast<int>(sent.size() * sizeof(Traffic));
  std::string all(rank == 0 ? static_cast<std::size_t>(length) * cases.at(0).ranks : 0, '\0');
  MPI_Gather(sent.data(), length, MPI_BYTE, all.data(), length, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    std::ofstream{output, std::ios::binary} << all;
  }
}

}  // namespace
}  // namespace gapsim::test

/// Open MPI's monitoring calls this for each message. Its own version shows only the totals of a
/// whole run, since 4.1 withdraws their MPI_T variables during MPI_Init.
extern "C" [[gnu::visibility("default")]] void mca_common_monitoring_record_pml(int receiver,
                                                                                std::size_t bytes,
                                                                                int /*tag*/) {
  using namespace gapsim::test;
  if (!tally.empty()) {
    tally.at(receiver).add(bytes, ++tallied);
  }
}

/// The monitoring of whole collectives crashes on groups of unequal size, so it is left out; and
/// without it, this hook crashes in MPI_Finalize.
extern "C" [[gnu::visibility("default")]] void mca_common_monitoring_coll_cache_name(
    MPI_Comm /*comm*/) {}

/// On a busy machine a yield gives away a whole time slice, and every message would take that long.
/// After a slow yield, an idle rank sleeps instead for a while.
extern "C" [[gnu::visibility("default")]] int sched_yield() noexcept {
  static int sleeps_left = 0;
  if (sleeps_left > 0) {
    --sleeps_left;
    return usleep(100);
  }
  const auto start = std::chrono::steady_clock::now();
  syscall(SYS_sched_yield);
  if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds{2}) {
    sleeps_left = 30;
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: collective_observer CASES TRAFFIC\n";
    return 2;
  }
  int threading = 0;
  MPI_Init(&argc, &argv);
  MPI_T_init_thread(MPI_THREAD_SINGLE, &threading);
  gapsim::test::observe_file(argv[1], argv[2]);
  MPI_T_finalize();
  MPI_Finalize();
}
