#include "sim/convert/liballprof_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace gapsim::formats::liballprof {
namespace {

using Form = FunctionKind::Form;

/// A line at which a handle may be new, or a communicator is made or freed.
struct Event {
  enum class Kind : std::uint8_t { use, create, free };

  std::size_t line = 0;
  Handle handle;
  Kind kind = Kind::use;
  std::int64_t variable = 0;  ///< The address of the handle that is made or freed.
  std::int64_t color = 0;
  std::int64_t key = 0;
};

void follow_tests(const FunctionKind& kind, const Line& line,
                  std::map<std::int64_t, std::size_t>& tested, Survey::OfRank& found) {
  const bool starts = kind.form == Form::non_blocking || kind.form == Form::start;
  if (!starts && kind.operation != Operation::wait) {
    return;
  }
  const std::int64_t address = line.integer(starts ? line.arguments() - 1
                                            : kind.reach == FunctionKind::Reach::one ? 0
                                                                                     : 1);
  if (kind.form == Form::test) {
    tested[address] = line.number();
  } else if (const auto last = tested.extract(address); last && starts) {
    found.last_tests.insert(last.mapped());
  }
}

std::vector<Event> read_rank(const std::filesystem::path& file, Functions& functions, Rank ranks,
                             Survey::OfRank& found) {
  std::vector<Event> events;
  std::map<std::int64_t, Handle> handles;
  std::map<std::int64_t, std::size_t> tested;
  Line line;
  line.read(file, [&] {
    const Function& function = functions[line.function()];
    follow_tests(function.kind, line, tested, found);
    if (function.name == "MPI_Comm_free") {
      events.push_back({line.number(), {}, Event::Kind::free, line.integer(0)});
      handles.clear();  // MPI gives its handle to a later one.
    }
    const std::optional<std::size_t> at = communicator_argument(function.kind, line);
    if (!at) {
      return;
    }
    const Handle handle = line.communicator(*at);
    if (handle.size > ranks) {
      throw InputError{{file.string(), line.number()},
                       fmt::format("the run had at least {} ranks, but there are files for {}",
                                   handle.size, ranks),
                       "put the files of all ranks into one directory"};
    }
    const Handle before = std::exchange(handles[handle.value], handle);
    if (before.position != handle.position || before.size != handle.size) {
      events.push_back({line.number(), handle});
    }
    if (function.name == "MPI_Comm_split") {
      events.push_back({line.number(), handle, Event::Kind::create, line.integer(3),
                        line.integer(1), line.integer(2)});
    } else if (function.name == "MPI_Comm_dup" || function.name == "MPI_Cart_create") {
      events.push_back(
          {line.number(), handle, Event::Kind::create, line.integer(line.arguments() - 1)});
    }
  });
  for (const auto& [address, last] : tested) {
    found.last_tests.insert(last);
  }
  return events;
}

/// Plays the events of all ranks, each rank waiting at a creation for the other members.
class Resolver {
 public:
  Resolver(Survey& survey, std::vector<std::vector<Event>> events)
      : survey_{survey}, events_{std::move(events)}, states_(events_.size()) {}

  void run() {
    ready_.resize(events_.size());
    std::iota(ready_.begin(), ready_.end(), 0);
    while (!ready_.empty()) {
      const Rank rank = ready_.back();
      ready_.pop_back();
      advance(rank);
    }
  }

 private:
  struct Named {
    Handle handle;
    const Communicator* communicator = nullptr;
  };
  struct State {
    std::size_t next = 0;
    std::map<std::int64_t, Named> handles;
    std::map<std::int64_t, const Communicator*> variables;
    /// Communicators that no handle has named yet, by the rank's position and their size.
    std::multimap<std::pair<Rank, Rank>, const Communicator*> unnamed;
  };
  using Arrival = std::tuple<std::int64_t, std::int64_t, Rank, Rank>;  // Colour, key, place, rank.

  void advance(Rank rank) {
    State& state = states_[rank];
    while (state.next < events_[rank].size()) {
      const Event& event = events_[rank][state.next++];
      auto& [handle, named] = state.handles[event.handle.value];
      if (event.kind == Event::Kind::free) {
        forget(state, event.variable);
      } else if (event.kind == Event::Kind::use) {
        if (handle.position != event.handle.position || handle.size != event.handle.size) {
          handle = event.handle;
          named = survey_.ranks[rank].bindings[event.line] = identify(rank, handle);
        }
      } else if (named != nullptr && !named->members.empty()) {
        std::vector<Arrival>& arrived = arrivals_[named];
        arrived.emplace_back(event.color, event.key, event.handle.position, rank);
        if (arrived.size() == named->members.size()) {
          create(std::exchange(arrived, {}));
        }
        return;
      }
    }
  }

  static void forget(State& state, std::int64_t variable) {
    if (const auto freed = state.variables.extract(variable)) {
      std::erase_if(state.unnamed,
                    [&](const auto& entry) { return entry.second == freed.mapped(); });
      std::erase_if(state.handles,
                    [&](const auto& entry) { return entry.second.communicator == freed.mapped(); });
    }
  }

  const Communicator* identify(Rank rank, const Handle& handle) {
    auto& unnamed = states_[rank].unnamed;
    const auto [first, last] = unnamed.equal_range({handle.position, handle.size});
    if (first != last) {
      survey_.guessed = survey_.guessed || std::next(first) != last;
      return unnamed.extract(first).mapped();
    }
    if (handle.position == rank && handle.size == std::ssize(events_)) {
      return &survey_.communicators[0];
    }
    return handle.size == 1 ? &survey_.communicators[1] : nullptr;
  }

  void create(std::vector<Arrival> arrived) {
    std::ranges::sort(arrived);
    std::map<std::int64_t, std::vector<Rank>> groups;
    for (const auto& [color, key, place, rank] : arrived) {
      ready_.push_back(rank);
      if (color >= 0) {  // MPI_UNDEFINED is negative.
        groups[color].push_back(rank);
      }
    }
    for (const auto& [color, members] : groups) {
      survey_.communicators.push_back({CommunicatorId{survey_.communicators.size()}, members});
      const auto size = static_cast<Rank>(members.size());
      for (Rank position = 0; position < size; ++position) {
        State& state = states_[members[position]];
        state.unnamed.emplace(std::pair{position, size}, &survey_.communicators.back());
        state.variables[events_[members[position]][state.next - 1].variable] =
            &survey_.communicators.back();
      }
    }
  }

  Survey& survey_;
  std::vector<std::vector<Event>> events_;
  std::vector<State> states_;
  std::vector<Rank> ready_;
  std::map<const Communicator*, std::vector<Arrival>> arrivals_;
};

}  // namespace

Survey::Survey(const std::vector<std::filesystem::path>& files, Functions& functions)
    : ranks(files.size()), communicators{{CommunicatorId::world}, {CommunicatorId::self}} {
  communicators[0].members.resize(files.size());
  std::iota(communicators[0].members.begin(), communicators[0].members.end(), 0);
  std::vector<std::vector<Event>> events(files.size());
  for (std::size_t rank = 0; rank < files.size(); ++rank) {
    events[rank] = read_rank(files[rank], functions, static_cast<Rank>(files.size()), ranks[rank]);
  }
  Resolver{*this, std::move(events)}.run();
}

std::optional<std::size_t> communicator_argument(const FunctionKind& kind, const Line& line) {
  switch (kind.operation) {
    case Operation::send:
    case Operation::receive:
      return 5;
    case Operation::sendrecv:
      return line.function() == "MPI_Sendrecv" ? 10 : 7;
    case Operation::agree:
      return 0;
    case Operation::local:
      return line.function() == "MPI_Comm_rank" || line.function() == "MPI_Comm_size"
                 ? std::optional<std::size_t>{0}
                 : std::nullopt;
    default:
      return is_collective(kind.operation) && kind.form == Form::plain
                 ? std::optional{line.arguments() - 1}
                 : std::nullopt;
  }
}

}  // namespace gapsim::formats::liballprof
