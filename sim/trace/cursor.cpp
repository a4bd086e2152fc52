#include "sim/trace/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/trace/call_rules.hpp"

namespace gapsim {
namespace {

/// Most blocks of a many-rank trace are smaller, so header and body come in one read.
constexpr std::uint64_t first_read = 2560;

std::span<const Outcome> outcomes_in(const BlockHeader& header, std::span<const Outcome> all) {
  const auto from = [&](CallNumber call) {
    return std::ranges::lower_bound(all, call, {}, &Outcome::call);
  };
  return {from(header.first_call), from(header.first_call + header.calls)};
}

/// Checks the two columns at once, which lets next() trust them.
void check_columns(ByteView columns, std::size_t records, std::size_t distinct_calls) {
  if (columns.size() < records * (sizeof(CallIndex) + 1)) {
    throw FormatError{"a block is shorter than its records"};
  }
  CallIndex highest = 0;
  for (std::size_t record = 0; record < records; ++record) {
    CallIndex index = 0;
    std::memcpy(&index, &columns[record * sizeof index], sizeof index);
    highest = std::max(highest, index);
  }
  std::uint32_t numbers = 0;
  for (const std::uint8_t byte : columns.subspan(records * sizeof(CallIndex))) {
    numbers += 1U - (byte >> 7U);
  }
  if (highest >= distinct_calls || numbers != records) {
    throw FormatError{"a block's records do not match its calls"};
  }
}

}  // namespace

Cursor::Cursor(const Trace& trace, Rank rank)
    : rank_{rank}, trace_{&trace}, offset_{trace.extent(rank).begin} {}

bool Cursor::load_block(ByteBuffer* times) {
  thread_local ByteBuffer stored;
  thread_local ByteBuffer body;
  const RankExtent& extent = trace_->extent(rank_);
  const BlockFiles& files = trace_->files();
  try {
    while (offset_ < extent.end) {
      stored.resize(std::min(first_read, extent.end - offset_));
      files.read(extent.file, offset_, stored);
      const BlockHeader header = parse_header(stored);
      if (header.kind == BlockKind::note || header.calls == 0) {
        offset_ += header.block_size();
        continue;
      }
      const std::size_t held = stored.size();
      stored.resize(header.block_size() - (times == nullptr ? header.times_size : 0));
      if (stored.size() > held) {
        files.read(extent.file, offset_ + held, std::span{stored}.subspan(held));
      }
      const ByteView frames = ByteView{stored}.subspan(sizeof header);
      decompress(frames.first(header.body_size), body);
      if (times != nullptr) {
        decompress(frames.subspan(header.body_size), *times);
      }
      if (!decode(body, header)) {
        break;
      }
      offset_ += header.block_size();
      return true;
    }
  } catch (const FormatError& error) {
    throw files.damage(extent.file, offset_, error.what());
  }
  offset_ = extent.end;
  calls_ = std::vector<Call>{};
  values_ = std::vector<std::int64_t>{};
  columns_ = ByteBuffer{};
  return false;
}

bool Cursor::decode(ByteView body, const BlockHeader& header) {
  const std::span<const Outcome> outcomes = outcomes_in(header, trace_->notes(rank_).outcomes);
  Decoder in{body};
  const std::size_t distinct = in.take_length();
  if (distinct + outcomes.size() > std::numeric_limits<CallIndex>::max()) {
    throw FormatError{"a block has too many distinct calls"};
  }
  values_.clear();
  values_.reserve(in.take_length());
  if (calls_.capacity() < distinct + outcomes.size()) {
    calls_.clear();
    calls_.reserve(distinct + outcomes.size());
  }
  calls_.resize(distinct);
  for (Call& call : calls_) {
    decode_call(in, values_, call);
  }
  check_columns(in.rest(), header.calls, distinct);
  if (in.rest().size() > columns_.capacity()) {
    // With room to spare, or the next block, a few bytes longer, would leave this one as a hole.
    columns_.reserve(in.rest().size() + in.rest().size() / 16);
  }
  columns_.assign(in.rest().begin(), in.rest().end());
  apply_outcomes(header, outcomes);
  if (!check_calls()) {
    return false;
  }
  next_index_ = columns_.data();
  next_compute_ = next_index_ + header.calls * sizeof(CallIndex);
  left_ = header.calls;
  block_end_ = header.first_call + header.calls;
  return true;
}

void Cursor::apply_outcomes(const BlockHeader& header, std::span<const Outcome> outcomes) {
  for (const Outcome& outcome : outcomes) {
    std::uint8_t* const stored = &columns_[(outcome.call - header.first_call) * sizeof(CallIndex)];
    CallIndex index = 0;
    std::memcpy(&index, stored, sizeof index);
    calls_.push_back(outcome.applied_to(calls_[index]));
    index = static_cast<CallIndex>(calls_.size() - 1);
    std::memcpy(stored, &index, sizeof index);
  }
}

bool Cursor::check_calls() {
  for (Call& call : calls_) {
    const auto communicator = trace_->communicators().find(call.communicator);
    if (!communicator && !trace_->complete()) {
      return false;  // The member that would have defined it stopped recording first.
    }
    if (!communicator) {
      throw FormatError{fmt::format("rank {} uses a communicator that is never defined", rank_)};
    }
    call.communicator = *communicator;
    if (const char* fault = fault_in(call, rank_, *trace_)) {
      throw FormatError{fmt::format("a call of rank {} {}", rank_, fault)};
    }
  }
  return true;
}

}  // namespace gapsim
