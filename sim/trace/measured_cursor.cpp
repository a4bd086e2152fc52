#include "sim/trace/measured_cursor.hpp"

#include <algorithm>

namespace gapsim {

ClockMap::ClockMap(std::span<const ClockOffset> offsets) {
  if (offsets.empty()) {
    return;
  }
  first_ = offsets.front();
  const ClockOffset& last = offsets.back();
  if (last.local > first_.local) {
    drift_ = static_cast<double>((last.offset - first_.offset).count()) /
             static_cast<double>((last.local - first_.local).count());
  }
}

Nanoseconds ClockMap::operator()(Nanoseconds local) const {
  return local + first_.offset +
         std::chrono::duration_cast<Nanoseconds>((local - first_.local) * drift_);
}

MeasuredCursor::MeasuredCursor(const Trace& trace, Rank rank)
    : calls_{trace, rank}, clock_{trace.notes(rank).clock_offsets} {}

const Call* MeasuredCursor::next() {
  if (!calls_.trace_->measured()) {
    return calls_.next();
  }
  if (calls_.left_ == 0) {
    load_block();
  }
  const Call* const call = calls_.next();
  if (call != nullptr) {
    start_ = end_ + calls_.compute();
    end_ = start_ +
           Nanoseconds{std::min(take_varint(next_duration_), std::uint64_t{max_interval.count()})};
  }
  return call;
}

void MeasuredCursor::load_block() {
  if (!calls_.load_block(&times_)) {
    return;
  }
  const auto numbers = std::ranges::count_if(times_, [](std::uint8_t byte) { return byte < 0x80; });
  if (numbers != std::int64_t{calls_.left_} + 1 || times_.back() >= 0x80) {
    throw calls_.trace_->files().damage(calls_.trace_->extent(calls_.rank_).file, calls_.offset_,
                                        "a block's times do not match its calls");
  }
  Decoder in{times_};
  end_ = Nanoseconds{in.take_signed()};
  next_duration_ = in.rest().data();
}

}  // namespace gapsim
