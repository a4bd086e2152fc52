#pragma once

#include <memory>
#include <vector>

#include "capture/pmpi/timeline/context.hpp"

namespace gapsim::pmpi {

/// An operation that has started and not yet completed.
struct Pending {
  CallNumber record = 0;
  bool is_receive = false;
  bool is_file_access = false;
  bool cancelling = false;
  Outcome posted;                             ///< What the record says now.
  std::shared_ptr<Context> wildcard_context;  ///< Which outlives its communicator.
  RequestSlot partner = blocking;             ///< Completes with this one, as in MPI_Isendrecv.

  Handle handle = 0;
  const void* address = nullptr;  ///< Where the program was given the handle.
  RequestSlot next = blocking;
};

/// Numbers the pending operations, and finds them by their MPI handles.
class Requests {
 public:
  /// The lowest free slot, so that each turn of a loop uses the same ones.
  RequestSlot reserve() {
    while (first_free_word_ < used_.size() && used_[first_free_word_] == UINT64_MAX) {
      ++first_free_word_;
    }
    if (first_free_word_ == used_.size()) [[unlikely]] {
      grow();
    }
    std::uint64_t& word = used_[first_free_word_];
    const auto bit = static_cast<unsigned>(__builtin_ctzll(~word));
    word |= std::uint64_t{1} << bit;
    return static_cast<RequestSlot>(first_free_word_ * 64 + bit + 1);
  }
  void release(RequestSlot slot) {
    (*this)[slot].wildcard_context.reset();
    const std::size_t word = (slot - 1) / 64;
    used_[word] &= ~(std::uint64_t{1} << ((slot - 1) % 64));
    first_free_word_ = std::min(first_free_word_, word);
  }
  Pending& operator[](RequestSlot slot) { return pending_[slot - 1]; }

  void bind(RequestSlot slot, Handle handle, const void* address) {
    Pending& added = (*this)[slot];
    added.handle = handle;
    added.address = address;
    added.next = blocking;
    Chain& chain = chain_of(handle);
    (chain.first == blocking ? chain.first : (*this)[chain.last].next) = slot;
    chain.last = slot;
  }

  /// `blocking` if the handle is unknown. Libraries give one handle to all sends that complete at
  /// once; among those, it is the one that was given at `address`, or else the oldest.
  RequestSlot find(Handle handle, const void* address) { return locate(handle, address).slot; }
  /// As find(), and forgets the handle.
  RequestSlot take(Handle handle, const void* address);

 private:
  struct Chain {
    RequestSlot first = blocking;
    RequestSlot last = blocking;
  };
  struct Place {
    RequestSlot before = blocking;
    RequestSlot slot = blocking;
  };

  Chain& chain_of(Handle handle) {
    return chains_[((handle * 0x9e3779b97f4a7c15) >> 32U) & (chains_.size() - 1)];
  }
  Place locate(Handle handle, const void* address);
  void grow();

  std::vector<Pending> pending_;
  std::vector<std::uint64_t> used_;  ///< A bit for each slot.
  std::size_t first_free_word_ = 0;
  std::vector<Chain> chains_{1};
};

}  // namespace gapsim::pmpi
