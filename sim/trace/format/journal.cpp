#include "sim/trace/format/journal.hpp"

#include <algorithm>

#include "sim/trace/format/stream_writer.hpp"

namespace gapsim {

void Journal::restart(CallNumber first_call, Nanoseconds clock) {
  records_ = 0;
  commit();
  first_call_ = first_call;
  clock_ = clock;
  overflowed_ = 0;
  call_bytes_ = 0;
}

void Journal::define(const Call& call, Encoder& scratch) {
  scratch.clear();
  encode(call, scratch);
  if (overflowed_ != 0 || scratch.bytes().size() > calls_.size() - call_bytes_) {
    overflowed_ = 1;
    return;
  }
  std::ranges::copy(scratch.bytes(), calls_.data() + call_bytes_);
  commit();
  call_bytes_ += scratch.bytes().size();
}

ByteBuffer Journal::as_block(Rank rank, CallNumber first_call) const {
  if (first_call != first_call_) {
    return {};
  }
  if (records_ > indices_.size() || call_bytes_ > calls_.size()) {
    throw FormatError{"its journal is longer than a journal can be"};
  }
  std::vector<std::int64_t> values;
  values.reserve(call_bytes_);
  std::vector<Call> calls;
  for (Decoder in{ByteView{calls_}.first(call_bytes_)}; !in.rest().empty();) {
    decode_call(in, values, calls.emplace_back());
  }

  ByteBuffer blocks;
  StreamWriter writer{rank, 0, clock_, [&](ByteView block) {
                        blocks.insert(blocks.end(), block.begin(), block.end());
                      }};
  writer.start_at(first_call, clock_);
  const auto is_sound = [](Nanoseconds time) { return time >= 0ns && time <= max_interval; };
  for (std::size_t record = 0; record < records_; ++record) {
    const auto [compute, duration] = times_[record];
    if (indices_[record] >= calls.size() || !is_sound(compute) || !is_sound(duration)) {
      throw FormatError{"its journal holds an impossible record"};
    }
    writer.append(calls[indices_[record]], compute, duration);
  }
  writer.flush();
  return blocks;
}

}  // namespace gapsim
