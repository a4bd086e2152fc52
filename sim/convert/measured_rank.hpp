#pragma once

#include <deque>
#include <optional>

#include "sim/convert/format.hpp"
#include "sim/convert/mpi_functions.hpp"
#include "sim/convert/request_slots.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim::formats {

struct Function {
  std::string name;
  std::uint16_t index = 0;
  FunctionKind kind;
};

/// The functions that an import has met.
class Functions {
 public:
  Functions(TraceWriter& writer, std::string source)
      : writer_{writer}, source_{std::move(source)} {}
  const Function& operator[](std::string_view name);

 private:
  TraceWriter& writer_;
  std::string source_;
  std::map<std::string, Function, std::less<>> known_;
};

/// Turns the timed calls that another tracer saw on one rank into records. The time between calls
/// becomes computation. Calls outside MPI_Init and MPI_Finalize are moved just inside them.
class MeasuredRank {
 public:
  struct Record {
    Call call;
    std::vector<std::int64_t> values;  ///< In place of call.values.
    Nanoseconds start{};
    Nanoseconds end{};
    const Function* function = nullptr;
    bool held = false;  ///< Stays open to change, and so holds back all that follow.
  };

  MeasuredRank(TraceWriter& writer, Remarks& remarks, Rank rank, std::string source);

  /// Flag::continued marks a call that the tracer did not see.
  void init(const Function& function, Nanoseconds end, Flag flags = Flag::none);
  void finalize(const Function& function, Nanoseconds start, Flag flags = Flag::none);
  [[nodiscard]] bool initialized() const { return initialized_; }
  [[nodiscard]] bool finalized() const { return last_.has_value(); }

  /// The records added next belong to this call.
  void begin_call(const Function& function, Nanoseconds start, Nanoseconds end);
  [[nodiscard]] bool call_has_records() const { return continues_; }
  /// The reference lasts until the next call begins, or for as long as the record is held.
  Record& add(const Call& call, std::vector<std::int64_t> values = {});
  /// Polls in a tight loop become one record, so that the loop does not count as computation.
  void add_poll();

  RequestSlot new_request();
  /// Adds a wait or a release, and frees the requests.
  void add_completion(std::vector<std::int64_t> requests, Operation operation = Operation::wait);

  void note(Note note) { notes_.push_back(std::move(note)); }
  /// After init() and finalize().
  void finish();

 private:
  void write_first();

  TraceWriter& writer_;
  Remarks& remarks_;
  Rank rank_;
  std::string source_;
  std::deque<Record> records_;
  Record call_;
  bool continues_ = false;
  bool initialized_ = false;
  std::optional<Record> last_;
  Nanoseconds clock_{};
  RequestSlots slots_;
  std::vector<Note> notes_;
};

}  // namespace gapsim::formats
