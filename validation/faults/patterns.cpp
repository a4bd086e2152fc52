// The programs of the fault campaign, for four ranks. Each takes about half a second at 50 Mbit/s.
// They sleep instead of computing, so that more ranks than cores can run undisturbed.
//
// usage: gapsim-faults PATTERN [FILE]

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <thread>

namespace {

using namespace std::chrono_literals;

constexpr int large = 32 * 1024;
std::array<char, large> outgoing;
std::array<char, large> incoming;

struct Job {
  int rank = 0;
  int ranks = 0;
  std::string file;
};

void send(int to, int bytes = large) {
  MPI_Send(outgoing.data(), bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

void receive(int from) {
  MPI_Recv(incoming.data(), large, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// Halfway through, rank 2 writes its process number to the file: the cue for a fault.
void ring(const Job& job, int step) {
  if (step == 40 && job.rank == 2 && !job.file.empty()) {
    std::ofstream{job.file} << getpid() << '\n';
  }
  MPI_Sendrecv(outgoing.data(), large, MPI_BYTE, (job.rank + 1) % job.ranks, 0, incoming.data(),
               large, MPI_BYTE, (job.rank + job.ranks - 1) % job.ranks, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  std::this_thread::sleep_for(1ms);
}

void ping_pong(const Job& job, int step) {
  const int bytes = large >> (step % 3);
  if (job.rank % 2 == 0) {
    send(job.rank + 1, bytes);
    receive(job.rank + 1);
  } else {
    receive(job.rank - 1);
    send(job.rank - 1, bytes);
  }
}

void incast(const Job& job, int /*step*/) {
  for (int sender = 1; sender < job.ranks; ++sender) {
    if (job.rank == 0) {
      receive(MPI_ANY_SOURCE);
    } else if (job.rank == sender) {
      send(0);
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

void fan_out(const Job& job, int /*step*/) {
  for (int receiver = 1; receiver < job.ranks; ++receiver) {
    if (job.rank == 0) {
      send(receiver);
    } else if (job.rank == receiver) {
      receive(0);
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

/// From each rank of the first half to its counterpart in the second.
void halves(const Job& job, int /*step*/) {
  if (job.rank < job.ranks / 2) {
    send(job.rank + job.ranks / 2);
  } else {
    receive(job.rank - job.ranks / 2);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

void burst(const Job& job, int /*step*/) {
  if (job.rank == 0) {
    send(1, large / 8);
  } else if (job.rank == 1) {
    receive(0);
  }
}

/// The two sides work at the same time only if the send does not wait for its receive.
void late_receiver(const Job& job, int /*step*/) {
  if (job.rank % 2 == 0) {
    send(job.rank + 1, large / 2);
    std::this_thread::sleep_for(10ms);
  } else {
    std::this_thread::sleep_for(10ms);
    receive(job.rank - 1);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

void allreduce(const Job& /*job*/, int /*step*/) {
  MPI_Allreduce(outgoing.data(), incoming.data(), large, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  std::this_thread::sleep_for(1ms);
}

/// Another job's traffic, from rank 0 to rank 1. It makes the file, and lasts until that is gone.
void flood(const Job& job, int /*step*/) {
  if (job.rank == 0) {
    std::ofstream{job.file} << '\n';
  }
  for (char go_on = 1; go_on != 0;) {
    outgoing[0] = std::filesystem::exists(job.file) ? 1 : 0;
    if (job.rank == 0) {
      send(1);
      receive(1);
    } else {
      receive(0);
      send(0, 1);
    }
    go_on = job.rank == 0 ? outgoing[0] : incoming[0];
  }
}

struct Pattern {
  void (*step)(const Job&, int);
  int steps;
};

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, Pattern> patterns{
      {"ring", {ring, 80}},          {"ping-pong", {ping_pong, 81}}, {"incast", {incast, 30}},
      {"fan-out", {fan_out, 30}},    {"halves", {halves, 45}},       {"burst", {burst, 600}},
      {"late", {late_receiver, 45}}, {"allreduce", {allreduce, 40}}, {"flood", {flood, 1}}};
  const auto pattern = patterns.find(argc > 1 ? argv[1] : "");
  if (pattern == patterns.end()) {
    std::cerr << "usage: gapsim-faults PATTERN [FILE]; the fault campaign runs it\n";
    return 2;
  }
  Job job{.file = argc > 2 ? argv[2] : ""};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  for (int step = 0; step < pattern->second.steps; ++step) {
    pattern->second.step(job, step);
  }
  MPI_Finalize();
}
