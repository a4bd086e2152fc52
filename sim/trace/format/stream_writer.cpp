#include "sim/trace/format/stream_writer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gapsim {

std::size_t block_budget(Rank ranks) {
  return std::clamp(count(16_MiB) / static_cast<std::size_t>(std::max(ranks, 1)), count(1280_B),
                    count(64_KiB));
}

StreamWriter::StreamWriter(Rank rank, std::size_t budget, std::optional<Nanoseconds> start,
                           Sink sink)
    : rank_{rank},
      budget_{std::min<std::size_t>(budget, count(1_MiB))},
      measured_{start.has_value()},
      clock_{start.value_or(Nanoseconds{})},
      sink_{std::move(sink)} {
  start_block();
}

void StreamWriter::start_at(CallNumber first_call, Nanoseconds clock) {
  first_call_ = first_call;
  clock_ = clock;
  start_block();
}

void StreamWriter::amend(const Outcome& outcome) {
  if (outcome.call < first_call_) {
    note(outcome);
    return;
  }
  CallIndex& index = indices_.at(outcome.call - first_call_);
  Call amended = outcome.applied_to(table_[index]);
  const std::vector<std::int64_t> values{amended.values.begin(), amended.values.end()};
  amended.values = values;
  index = table_.index_of(amended);
}

void StreamWriter::note(const Note& note) {
  body_.clear();
  encode(note, body_);
  write({.kind = BlockKind::note}, {});
}

void StreamWriter::flush() {
  if (!indices_.empty()) {
    write_calls(BlockKind::calls);
  }
}

void StreamWriter::finish() { write_calls(BlockKind::last_calls); }

void StreamWriter::write_calls(BlockKind kind) {
  body_.clear();
  table_.write(body_);
  const std::size_t index_bytes = indices_.size() * sizeof(CallIndex);
  std::copy_n(reinterpret_cast<const std::uint8_t*>(indices_.data()), index_bytes,
              body_.extend(index_bytes));
  std::ranges::copy(computes_.bytes(), body_.extend(computes_.bytes().size()));
  write({.calls = static_cast<std::uint32_t>(indices_.size()),
         .kind = kind,
         .features = table_.features()},
        durations_.bytes());
  first_call_ += indices_.size();
  start_block();
}

void StreamWriter::write(BlockHeader header, ByteView times) {
  block_.resize(sizeof header);
  header.rank = rank_;
  header.first_call = first_call_;
  header.body_size = compress(body_.bytes(), block_);
  header.times_size = times.empty() ? 0 : compress(times, block_);
  header.check = header.checksum();
  std::memcpy(block_.data(), &header, sizeof header);
  sink_(block_);
}

void StreamWriter::start_block() {
  table_.clear();
  indices_.clear();
  computes_.clear();
  durations_.clear();
  if (measured_) {
    durations_.put_signed(clock_.count());
  }
}

}  // namespace gapsim
