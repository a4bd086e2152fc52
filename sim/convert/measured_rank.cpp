#include "sim/convert/measured_rank.hpp"

#include <fmt/core.h>

#include <utility>

namespace gapsim::formats {
namespace {

/// Tracers that write each poll take a few microseconds over it.
constexpr Nanoseconds longest_spin = 5us;

constexpr std::size_t most_functions = 4096;

}  // namespace

const Function& Functions::operator[](std::string_view name) {
  if (const auto found = known_.find(name); found != known_.end()) {
    return found->second;
  }
  if (known_.size() == most_functions) {
    throw InputError{{source_},
                     fmt::format("it names over {} MPI functions", most_functions),
                     "copy or record the trace again"};
  }
  Function function{std::string{name}, writer_.function(name), kind_of_function(name)};
  return known_.emplace(name, std::move(function)).first->second;
}

MeasuredRank::MeasuredRank(TraceWriter& writer, Remarks& remarks, Rank rank, std::string source)
    : writer_{writer}, remarks_{remarks}, rank_{rank}, source_{std::move(source)} {}

void MeasuredRank::init(const Function& function, Nanoseconds end, Flag flags) {
  if (std::exchange(initialized_, true)) {
    throw InputError{{source_},
                     fmt::format("rank {} calls MPI_Init twice", rank_),
                     "keep each run in files of its own"};
  }
  clock_ = end;
  writer_.begin_rank(rank_, end);
  writer_.append({.function = function.index, .flags = flags});
}

void MeasuredRank::finalize(const Function& function, Nanoseconds start, Flag flags) {
  last_ = Record{{.function = function.index, .flags = flags}, {}, start, start, &function};
}

void MeasuredRank::begin_call(const Function& function, Nanoseconds start, Nanoseconds end) {
  // The last record stays, since a poll may extend it.
  while (initialized_ && records_.size() > 1 && !records_.front().held) {
    write_first();
  }
  call_ = {.start = last_ ? last_->start : start,
           .end = last_ ? last_->start : end,
           .function = &function};
  continues_ = false;
}

MeasuredRank::Record& MeasuredRank::add(const Call& call, std::vector<std::int64_t> values) {
  Record& record = records_.emplace_back(call_);
  record.call = call;
  record.call.function = call_.function->index;
  record.values = std::move(values);
  if (std::exchange(continues_, true)) {
    record.call.flags = call.flags | Flag::continued;
  }
  return record;
}

void MeasuredRank::add_poll() {
  Record* const last = records_.empty() ? nullptr : &records_.back();
  if (last != nullptr && last->call.operation == Operation::poll &&
      last->function == call_.function && call_.start - last->end <= longest_spin) {
    ++last->values[0];
    last->end = call_.end;
  } else {
    add({.operation = Operation::poll}, {1});
  }
}

RequestSlot MeasuredRank::new_request() {
  return slots_.take([&](auto cause, auto fix) { throw InputError{{source_}, cause, fix}; });
}

void MeasuredRank::add_completion(std::vector<std::int64_t> requests, Operation operation) {
  for (const std::int64_t slot : requests) {
    slots_.give_back(slot);
  }
  add({.operation = operation}, std::move(requests));
}

void MeasuredRank::finish() {
  records_.push_back(*last_);
  while (!records_.empty()) {
    write_first();
  }
  for (const Note& note : notes_) {
    writer_.note(note);
  }
}

void MeasuredRank::write_first() {
  Record& record = records_.front();
  const Nanoseconds start = std::max(record.start, clock_);
  const Nanoseconds end = std::max(record.end, start);
  if (end - clock_ > max_interval) {
    throw InputError{{source_},
                     fmt::format("the clock of rank {} jumps by over 52 days", rank_),
                     "copy or record the trace again"};
  }
  if (record.call.operation == Operation::unmodelled) {
    record.values = {(end - start).count()};
    remarks_.count_call(printable(record.function->name) +
                        " is kept as unmodelled: the recording does not say enough to replay it");
  }
  record.call.values = record.values;
  writer_.append(record.call, start - clock_, end - start);
  clock_ = end;
  records_.pop_front();
}

}  // namespace gapsim::formats
