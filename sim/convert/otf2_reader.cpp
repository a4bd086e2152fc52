// Reads OTF2 archives. An MPI call is a region, and the events inside it say what it did.

#include <fmt/core.h>

#include <algorithm>

#include "sim/convert/otf2_calls.hpp"

namespace gapsim::formats {
namespace otf2 {
namespace {

namespace fs = std::filesystem;
using Kind = Event::Kind;
using Form = FunctionKind::Form;

std::vector<fs::path> anchors_in(const fs::path& input) {
  std::vector<fs::path> files{input};
  if (fs::is_directory(input)) {
    files.assign(fs::directory_iterator{input}, {});
  }
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() != ".otf2" || !fs::is_regular_file(file);
  });
  return files;
}

class RankReader {
 public:
  RankReader(Import& shared, Rank rank)
      : import_{shared},
        rank_{rank},
        out_{shared.writer, shared.job.remarks, rank, shared.anchor.string()},
        calls_{shared, rank, out_} {}

  void read() {
    std::vector<ClockOffset> offsets =
        import_.archive.read(rank_, [this](const Event& event) { take(event); });
    if (offsets.empty() && import_.eztrace && !import_.survey().clock_offsets.empty()) {
      offsets.push_back({.offset = import_.survey().clock_offsets[rank_]});
    }
    for (const ClockOffset& offset : offsets) {
      out_.note(offset);
    }
    if (const std::string& host = import_.archive.definitions().ranks[rank_].host; !host.empty()) {
      out_.note(Host{host});
    }
    finish();
  }

  [[nodiscard]] bool saw_both_ends() const { return saw_both_ends_; }

 private:
  void take(const Event& event) {
    if (!first_) {
      first_ = event.time;
      if (import_.eztrace) {  // It starts recording as MPI_Init returns.
        out_.init(import_.functions["MPI_Init"], event.time, Flag::continued);
      }
    }
    last_ = event.time;
    if (event.kind == Kind::enter) {
      enter(event);
    } else if (event.kind == Kind::leave) {
      leave(event);
    } else if (event.kind == Kind::flush) {
      flush(event);
    } else if (event.kind == Kind::switched_off) {
      import_.job.remarks.count_call(
          "recording was switched off or on; what ran while it was off counts as computation");
    } else if (depth_ > 0) {
      events_.push_back(event);
    } else {
      calls_.add(import_.functions["(outside MPI calls)"], event.time, event.time, {&event, 1});
    }
  }

  void enter(const Event& event) {
    if (event.region->starts_with("MPI_") && depth_++ == 0) {
      function_ = &import_.functions[*event.region];
      entered_ = event.time;
      events_.clear();
    }
  }

  void leave(const Event& event) {
    if (!event.region->starts_with("MPI_") || depth_ == 0 || --depth_ > 0) {
      return;
    }
    if (function_->kind.form == Form::init && !out_.initialized()) {
      out_.init(*function_, event.time);
    } else if (function_->kind.form == Form::finalize) {
      out_.finalize(*function_, last_call_ = entered_);
    } else {
      calls_.add(*function_, entered_, event.time, events_);
    }
  }

  void flush(const Event& event) {
    if (depth_ == 0) {
      out_.begin_call(import_.functions["(flush)"], event.time, event.until);
      out_.add({.operation = Operation::tracer});
    }
  }

  void finish() {
    const Function& finalize = import_.functions["MPI_Finalize"];
    saw_both_ends_ = depth_ == 0 && out_.initialized() && (out_.finalized() || import_.eztrace);
    if (!out_.initialized()) {
      out_.init(import_.functions["MPI_Init"], first_.value_or(0ns), Flag::continued);
    }
    if (!out_.finalized()) {
      out_.finalize(finalize, last_call_ = last_, Flag::continued);
    }
    calls_.finish(finalize, last_call_);
    out_.finish();
  }

  Import& import_;
  Rank rank_;
  MeasuredRank out_;
  Calls calls_;
  std::optional<Nanoseconds> first_;
  Nanoseconds last_{};
  Nanoseconds last_call_{};
  bool saw_both_ends_ = false;
  // The outermost MPI call that is open.
  int depth_ = 0;
  const Function* function_ = nullptr;
  Nanoseconds entered_{};
  std::vector<Event> events_;
};

void define_communicators(Import& shared) {
  std::map<CommunicatorId, const Comm*> in_order;
  for (const Comm* comm : shared.used_comms) {
    if (comm->id > CommunicatorId::self) {
      in_order[comm->id] = comm;
    }
  }
  for (const auto& [id, comm] : in_order) {
    shared.writer.note(Communicator{id, members_of(comm->group), members_of(comm->remote)});
  }
}

void remark_on_archive(Import& shared, const std::vector<Rank>& open_ended) {
  Remarks& remarks = shared.job.remarks;
  if (!open_ended.empty()) {
    remarks.say(fmt::format(
        "ranks {} lack MPI_Init or MPI_Finalize: they run from their first event to their last",
        as_ranges(open_ended)));
  }
  if (const std::size_t threads = shared.archive.definitions().other_threads; threads > 0) {
    remarks.say(counted(threads, "further thread") + " left out, with any MPI calls made there");
  }
  if (shared.eztrace) {
    remarks.say(shared.survey().clock_offsets.empty()
                    ? "EZTrace names no hosts, and each rank's clock starts with its recording"
                    : "EZTrace names no hosts and aligns no clocks; the ranks are taken to leave "
                      "their first synchronising collective together");
  }
}

}  // namespace
}  // namespace otf2

bool is_otf2(const std::filesystem::path& input) { return !otf2::anchors_in(input).empty(); }

void read_otf2(const std::filesystem::path& input, const Job& job) {
  const std::vector<std::filesystem::path> anchors = otf2::anchors_in(input);
  if (anchors.size() != 1) {
    throw InputError{{input.string()},
                     "it has " + counted(anchors.size(), "OTF2 archive"),
                     "name the .otf2 file of one, as in scorep-run/traces.otf2"};
  }
  otf2::Import shared{anchors.front(), job};
  std::vector<Rank> open_ended;
  for (Rank rank = 0; rank < shared.archive.ranks(); ++rank) {
    otf2::RankReader reader{shared, rank};
    reader.read();
    if (!reader.saw_both_ends()) {
      open_ended.push_back(rank);
    }
    job.report_rank_done(rank, shared.archive.ranks());
  }
  otf2::define_communicators(shared);
  otf2::remark_on_archive(shared, open_ended);
  shared.writer.note(Property{"imported_from", shared.eztrace ? "OTF2, by EZTrace" : "OTF2"});
  shared.writer.commit();
}

}  // namespace gapsim::formats
