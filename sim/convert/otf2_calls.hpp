#pragma once

#include <set>

#include "sim/convert/measured_rank.hpp"
#include "sim/convert/otf2_survey.hpp"

namespace gapsim::formats::otf2 {

/// What the ranks of an import share.
struct Import {
  Import(const std::filesystem::path& file, const Job& given);

  /// Made when it is first needed, since it reads the whole archive.
  Survey& survey();

  const Job& job;
  std::filesystem::path anchor;
  Archive archive;
  bool eztrace;
  TraceWriter writer;
  Functions functions;
  std::set<const Comm*> used_comms;
  std::optional<Survey> surveyed;
};

/// Makes one rank's records from the events inside each of its MPI calls.
class Calls {
 public:
  Calls(Import& shared, Rank rank, MeasuredRank& out);

  void add(const Function& function, Nanoseconds start, Nanoseconds end,
           std::span<const Event> events);
  /// Completes the receives that no wait was seen to complete.
  void finish(const Function& finalize, Nanoseconds time);

 private:
  using Record = MeasuredRank::Record;
  struct Pending {
    RequestSlot slot = blocking;
    Record* record = nullptr;  ///< Held until the completion describes it.
  };

  void take(const Event& event, const FunctionKind& kind);
  void add_eventless(const FunctionKind& kind);
  Call message(Operation operation, const Event& event, Flag flags = Flag::none);
  Pending start(const Call& call);
  void keep(std::uint64_t request, const Pending& pending);
  void complete(const Pending& pending, const Event& event);
  void describe_collective(Record& record, const Event& event);
  void guess_completions(const FunctionKind& kind, Nanoseconds end);
  bool claim_message(Nanoseconds end);

  Import& import_;
  Rank rank_;
  MeasuredRank& out_;
  bool guesses_;  ///< Whether waits do not say what they complete.
  CollectiveCounter counter_;
  std::unordered_map<std::uint64_t, Pending> pending_;
  // Requests that no event will name again, oldest first.
  std::deque<Pending> nameless_sends_;
  std::deque<Pending> nameless_receives_;
  std::deque<Pending> nameless_collectives_;
  std::size_t eventless_requests_ = 0;
  std::vector<std::int64_t> completed_;  ///< In the current call.
};

}  // namespace gapsim::formats::otf2
