#pragma once

#include <mpi.h>

#include <tuple>
#include <type_traits>
#include <utility>

#include "capture/pmpi/front/arrival.hpp"
#include "capture/pmpi/timeline/context.hpp"
#include "capture/pmpi/timeline/timeline.hpp"

namespace gapsim::pmpi {

/// A collective has this many more arguments in each form: a request, and before it an info.
enum class Form : std::uint8_t { blocking, nonblocking, persistent };

class Invocation;
using Handler = void(Invocation&);

/// A function of calls.txt.
struct Description {
  const char* name;
  Handler* handler;
  std::uint8_t arity;
  std::uint8_t position;
  Form form;
  bool large_counts;
  Operation operation;
  Flag flag;
};

std::vector<std::string> function_names();

template <class MpiHandle>
Handle bits_of(MpiHandle handle) {
  if constexpr (std::is_pointer_v<MpiHandle>) {
    return reinterpret_cast<Handle>(handle);
  } else {
    return static_cast<Handle>(handle);
  }
}

/// An argument that the handler does not read.
struct Skip {};

/// An argument that is an int, or an MPI_Count in a large-count function.
struct Count {
  std::int64_t value;
};

/// An array of those.
struct Counts {
  const void* data;
  bool large;

  Count operator[](std::size_t index) const {
    return {large ? static_cast<const std::int64_t*>(data)[index]
                  : static_cast<const int*>(data)[index]};
  }
};

/// One call of the program, between its entry and its return.
class Invocation {
 public:
  Invocation(Arrival& arrival, const Description& description, Nanoseconds now)
      : arrival_{arrival}, description_{description}, entry_{now, arrival.thread->left} {}

  [[nodiscard]] Form form() const { return description_.form; }
  [[nodiscard]] std::size_t position() const { return description_.position; }
  [[nodiscard]] Entry entry() const { return entry_; }
  [[nodiscard]] ThreadState& thread() const { return *arrival_.thread; }

  template <class Type>
  [[nodiscard]] Type at(std::size_t index) const {
    const Word word = arrival_.arguments[index];
    // NOLINTBEGIN(performance-no-int-to-ptr): the words were pointers when the program passed them
    if constexpr (std::is_same_v<Type, Skip>) {
      return {};
    } else if constexpr (std::is_same_v<Type, Count>) {
      return {description_.large_counts ? static_cast<std::int64_t>(word) : static_cast<int>(word)};
    } else if constexpr (std::is_same_v<Type, Counts>) {
      return {reinterpret_cast<const void*>(word), description_.large_counts};
    } else if constexpr (std::is_pointer_v<Type>) {
      return reinterpret_cast<Type>(word);
    } else {
      return static_cast<Type>(word);
    }
    // NOLINTEND(performance-no-int-to-ptr)
  }
  /// The arguments from `first` on.
  template <class... Types>
  [[nodiscard]] std::tuple<Types...> arguments(std::size_t first = 0) const {
    return [&]<std::size_t... Offsets>(std::index_sequence<Offsets...>) {
      return std::tuple<Types...>{at<Types>(first + Offsets)...};
    }(std::index_sequence_for<Types...>{});
  }
  template <class Type>
  [[nodiscard]] Type last(std::size_t skipped = 0) const {
    return at<Type>(description_.arity - 1 - skipped);
  }

  /// Where the call will leave its statuses: in `spare` if the program ignores them.
  /// MPI_STATUSES_IGNORE equals MPI_STATUS_IGNORE in both families.
  MPI_Status* statuses(MPI_Status* spare) {
    if (last<MPI_Status*>() == MPI_STATUS_IGNORE) {
      arrival_.arguments[description_.arity - 1] = reinterpret_cast<Word>(spare);
    }
    return last<MPI_Status*>();
  }

  /// Makes the real call, and tells whether it succeeded.
  bool run() {
    ran_ = true;
    result_ = arrival_.forward();
    return result_ == MPI_SUCCESS;
  }
  [[nodiscard]] bool ran() const { return ran_; }
  [[nodiscard]] int result() const { return result_; }

  /// A record of this call, with the operation and the flag that describe it.
  [[nodiscard]] Call record() const { return record(description_.operation, description_.flag); }
  [[nodiscard]] Call record(Operation operation, Flag flags = Flag::none) const {
    return {.function = arrival_.function,
            .operation = operation,
            .flags = flags,
            .site = reinterpret_cast<std::uint64_t>(arrival_.site)};
  }

 private:
  Arrival& arrival_;
  const Description& description_;
  Entry entry_;
  int result_ = MPI_SUCCESS;
  bool ran_ = false;
};

}  // namespace gapsim::pmpi
