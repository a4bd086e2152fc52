#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace gapsim::pmpi {

/// Every argument of an MPI function is an integer or a pointer. 64-bit ABIs pass each in a word of
/// its own, so calls can be forwarded without knowing which MPI defines the types.
using Word = std::uintptr_t;
static_assert(sizeof(Word) == 8);

struct ThreadState {
  bool inside = false;  ///< In a call already: what MPI calls in turn is not the program's.
  const void* fortran_site = nullptr;
  std::chrono::nanoseconds left{};  ///< When its last call returned.
};

/// A call of the program, as the front hands it to a back end.
struct Arrival {
  std::array<Word, 13> arguments;
  void* next;  ///< The function that the program would have reached without capture.
  const void* site;
  ThreadState* thread;
  std::uint16_t function;

  [[nodiscard]] int forward() const {
    using Function =
        int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
    const auto& a = arguments;
    return reinterpret_cast<Function>(next)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8],
                                            a[9], a[10], a[11], a[12]);
  }
};

/// The one function that a back end exports, as gapsim_capture_dispatch.
using Dispatch = int (*)(Arrival&);

}  // namespace gapsim::pmpi
