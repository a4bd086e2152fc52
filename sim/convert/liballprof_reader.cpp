// Reads liballprof's logs: a file for each rank, and in it a line for each call.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/convert/liballprof_arguments.hpp"
#include "sim/convert/liballprof_survey.hpp"

namespace gapsim::formats {
namespace liballprof {
namespace {

namespace fs = std::filesystem;
using Form = FunctionKind::Form;
using Reach = FunctionKind::Reach;

constexpr std::int64_t mpich_world = 0x44000000;
constexpr const char* digits = "0123456789";

bool is_log(const fs::path& file) {
  const std::string head = head_of(file);
  return head.starts_with("# collprof") || head.starts_with("# htor's PMPI Tracer");
}

/// The logs of a directory, or those named like one log, by the rank that ends their names.
std::vector<fs::path> find_logs(const fs::path& input) {
  const auto prefix_of = [](const fs::path& file) {
    const std::string stem = file.stem();
    return stem.substr(0, stem.find_last_not_of(digits) + 1);
  };
  const bool whole = fs::is_directory(input);
  std::map<Rank, fs::path> logs;
  for (const fs::path& file : fs::directory_iterator{whole ? input : input.parent_path() / "."}) {
    const std::string prefix = prefix_of(file);
    const auto rank = number_from<Rank>(file.stem().string().substr(prefix.size()));
    if (!rank || (!whole && prefix != prefix_of(input)) || !is_log(file)) {
      continue;
    }
    if (!logs.emplace(*rank, file.lexically_normal()).second) {
      throw InputError{{input.string()},
                       fmt::format("there are two logs of rank {}", *rank),
                       "name one file of the run that you mean"};
    }
  }
  std::vector<fs::path> files;
  for (auto next = logs.begin(); next != logs.end() && next->first == std::ssize(files); ++next) {
    files.push_back(next->second);
  }
  if (files.empty() || files.size() < logs.size()) {
    throw InputError{{input.string()},
                     fmt::format("there is no liballprof log of rank {}", files.size()),
                     "put the files of all ranks, named as in pmpi-trace-rank-0.txt, together"};
  }
  return files;
}

/// What the ranks of a run share.
struct Run {
  Run(const fs::path& input, const Job& given)
      : job{given},
        files{find_logs(input)},
        writer{job.output, static_cast<Rank>(files.size())},
        functions{writer, input.string()},
        survey{files, functions} {}

  const Job& job;
  std::vector<fs::path> files;
  TraceWriter writer;
  Functions functions;
  Survey survey;
  std::optional<double> epoch;  ///< The first time of rank 0.
};

class RankReader {
 public:
  RankReader(Run& run, Rank rank)
      : run_{run},
        found_{run.survey.ranks[rank]},
        file_{run.files[rank]},
        out_{run.writer, run.job.remarks, rank, file_.string()},
        context_{.rank = rank} {}

  void read() {
    line_.read(
        file_, [this] { call(); }, [this](std::string_view text) { comment(text); });
    if (!out_.initialized() || !out_.finalized()) {
      line_.fail(fmt::format("the log has no {}: it is cut short",
                             out_.initialized() ? "MPI_Finalize" : "MPI_Init"));
    }
    for (std::size_t end = 0; end < offsets_.size(); ++end) {
      if (offsets_[end]) {
        out_.note(ClockOffset{bounds_[end], *offsets_[end]});
      }
    }
    out_.finish();
  }

 private:
  void comment(std::string_view text) {
    take_word(text);
    std::string_view key = take_word(text);
    if (key == "host:" || key == "hostname:") {
      out_.note(Host{std::string{take_word(text)}});
      return;
    }
    // The first releases wrote "Init clockdiff" in microseconds, later ones "clockdiff" in seconds.
    const bool at_end = key == "Finalize";
    if (at_end || key == "Init") {
      key = take_word(text);
    } else if (key == "clockdiff:") {
      offset_unit_ = 1e9;
    }
    if (key == "clockdiff:") {
      const double offset = line_.real(take_word(text)) * offset_unit_;
      if (std::abs(offset) > 2e18) {
        line_.fail("the clocks cannot differ by so much");
      }
      offsets_[at_end ? 1 : 0] = Nanoseconds{std::llround(offset)};
    }
  }

  Nanoseconds time(double microseconds) {
    if (microseconds < 0) {
      line_.fail("a time is negative");
    }
    run_.epoch = run_.epoch.value_or(microseconds);
    return Nanoseconds{std::llround(1e3 * (microseconds - *run_.epoch))};
  }

  void call() {
    const Function& function = run_.functions[line_.function()];
    const FunctionKind& kind = function.kind;
    if (kind.form == Form::init) {
      return out_.init(function, bounds_[0] = time(line_.end()));
    }
    if (kind.form == Form::finalize) {
      return out_.finalize(function, bounds_[1] = time(line_.start()));
    }
    out_.begin_call(function, time(line_.start()), time(line_.end()));
    const std::optional<std::size_t> at = communicator_argument(kind, line_);
    context_.communicator = at ? identify(line_.communicator(*at)) : nullptr;
    if (kind.form == Form::start) {
      start_persistent(kind);
    } else if (kind.operation == Operation::wait || kind.operation == Operation::release) {
      complete(kind);
    } else if (kind.operation == Operation::poll) {
      return out_.add_poll();
    } else if (kind.operation == Operation::local) {
      out_.add({});
    } else {
      communicate(kind);
    }
  }

  const Communicator* identify(const Handle& handle) {
    context_.mpich = context_.mpich || handle.value == mpich_world;
    if (const auto bound = found_.bindings.find(line_.number()); bound != found_.bindings.end()) {
      handles_[handle.value] = bound->second;
    }
    const Communicator* const known = handles_[handle.value];
    const bool fits =
        known != nullptr &&
        (known->members.empty() ? handle.size == 1 : handle.size == std::ssize(known->members));
    return fits ? known : nullptr;
  }

  void communicate(const FunctionKind& kind) {
    ParsedCall parsed{{.operation = Operation::unmodelled}};
    if (context_.communicator != nullptr) {
      parsed = parse_arguments(kind.operation, line_, context_);
      parsed.call.flags = kind.flags;
    }
    if (kind.form == Form::plain) {
      out_.add(parsed.call, std::move(parsed.values));
    } else if (const std::int64_t address = line_.integer(line_.arguments() - 1);
               kind.form == Form::persistent) {
      persistent_[address] = parsed.call;
      see_request(address);
      out_.add({});
    } else {
      persistent_.erase(address);
      start(parsed.call, address);
    }
  }

  void see_request(std::int64_t address) { stride_ = address % 8 == 0 ? stride_ : 4; }

  void start(Call call, std::int64_t address) {
    see_request(address);
    call.request = out_.new_request();
    out_.add(call);
    const auto [place, is_new] = pending_.try_emplace(address);
    if (!is_new) {
      run_.job.remarks.count_call(
          "the request overwrites a pending one, whose wait cannot be told; that one is released");
      out_.add_completion({place->second.slot}, Operation::release);
    }
    place->second = {call.request, line_.number(), call.operation == Operation::unmodelled};
  }

  /// The entries of `requests` that lie in the call's request or array of requests.
  auto named_in(auto& requests, const FunctionKind& kind) {
    const bool one = kind.reach == Reach::one;
    const std::int64_t first = line_.integer(one ? 0 : 1);
    const std::int64_t length = one ? 1 : line_.integer(0);
    if (length < 0 || length > INT32_MAX || first > INT64_MAX / 2) {
      line_.fail("this cannot be an array of requests");
    }
    return std::ranges::subrange{requests.lower_bound(first),
                                 requests.lower_bound(first + (one ? 1 : length * stride_))};
  }

  void start_persistent(const FunctionKind& kind) {
    for (const auto& [address, described] : named_in(persistent_, kind)) {
      start(described, address);
    }
    if (!out_.call_has_records()) {
      out_.add({.operation = Operation::unmodelled});
    }
  }

  void complete(const FunctionKind& kind) {
    if (kind.form == Form::test) {
      run_.job.remarks.count_call(
          "the log does not say whether a test succeeded; the last test of a request does");
      if (!found_.last_tests.contains(line_.number())) {
        return out_.add_poll();
      }
    }
    auto named = named_in(pending_, kind);
    if (kind.reach == Reach::any && kind.form != Form::test && !named.empty()) {
      run_.job.remarks.count_call(
          "the log does not say which requests a wait completed; the oldest is taken");
      const auto oldest =
          std::ranges::min_element(named, {}, [](const auto& entry) { return entry.second.line; });
      named = {oldest, std::next(oldest)};
    }
    std::vector<std::int64_t> slots;
    for (const auto& [address, request] : named) {
      slots.push_back(request.slot);
    }
    const auto unmodelled = [](const auto& entry) { return entry.second.unmodelled; };
    if (!named.empty() && std::ranges::all_of(named, unmodelled)) {
      out_.add({.operation = Operation::unmodelled});
    }
    pending_.erase(named.begin(), named.end());
    out_.add_completion(std::move(slots), kind.operation);
  }

  struct Pending {
    RequestSlot slot = blocking;
    std::size_t line = 0;
    bool unmodelled = false;
  };

  Run& run_;
  const Survey::OfRank& found_;
  fs::path file_;
  MeasuredRank out_;
  Context context_;
  Line line_;
  std::map<std::int64_t, const Communicator*> handles_;
  // By the address of the request.
  std::map<std::int64_t, Pending> pending_;
  std::map<std::int64_t, Call> persistent_;
  std::int64_t stride_ = 8;  ///< The size of a request: a pointer, until one lies between two.
  double offset_unit_ = 1e3;
  // At MPI_Init and at MPI_Finalize.
  std::array<Nanoseconds, 2> bounds_{};
  std::array<std::optional<Nanoseconds>, 2> offsets_;
};

}  // namespace
}  // namespace liballprof

bool is_liballprof(const std::filesystem::path& input) {
  namespace fs = std::filesystem;
  return fs::is_directory(input)
             ? std::any_of(fs::directory_iterator{input}, {}, liballprof::is_log)
             : liballprof::is_log(input);
}

void read_liballprof(const std::filesystem::path& input, const Job& job) {
  liballprof::Run run{input, job};
  const auto ranks = static_cast<Rank>(run.files.size());
  for (Rank rank = 0; rank < ranks; ++rank) {
    liballprof::RankReader{run, rank}.read();
    job.report_rank_done(rank, ranks);
  }
  for (std::size_t made = 2; made < run.survey.communicators.size(); ++made) {
    run.writer.note(run.survey.communicators[made]);
  }
  if (run.survey.guessed) {
    job.remarks.say(
        "the log does not say which handle a new communicator got; among those of one size, the "
        "first made is taken to be the first used");
  }
  run.writer.note(Property{"imported_from", "liballprof"});
  run.writer.commit();
}

}  // namespace gapsim::formats
