#include "sim/trace/format/call_table.hpp"

namespace gapsim {

CallIndex CallTable::look_up(const Call& call) {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t slot = hash(call) & mask; slots_[slot] != 0; slot = (slot + 1) & mask) {
    const auto index = static_cast<CallIndex>(slots_[slot] - 1);
    if (same(calls_[index], call)) {
      return index;
    }
  }
  return add(call);
}

CallIndex CallTable::add(const Call& call) {
  followers_.push_back(0);
  calls_.push_back(call);
  const std::int64_t* const before = values_.data();
  values_.insert(values_.end(), call.values.begin(), call.values.end());
  calls_.back().values = std::span{values_}.last(call.values.size());
  if (values_.data() != before) {
    const std::int64_t* next = values_.data();
    for (Call& held : calls_) {
      held.values = {next, held.values.size()};
      next += held.values.size();
    }
  }

  const std::size_t index = calls_.size() - 1;
  if (2 * calls_.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      enter(earlier);
    }
  }
  enter(index);
  return static_cast<CallIndex>(index);
}

void CallTable::enter(std::size_t index) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash(calls_[index]) & mask;
  while (slots_[slot] != 0) {
    slot = (slot + 1) & mask;
  }
  slots_[slot] = static_cast<CallIndex>(index + 1);
}

std::uint8_t CallTable::features() const {
  std::uint8_t all = 0;
  for (const Call& call : calls_) {
    all |= features_of(call);
  }
  return all;
}

void CallTable::write(Encoder& out) const {
  out.put(calls_.size());
  out.put(values_.size());
  for (const Call& call : calls_) {
    encode(call, out);
  }
}

void CallTable::clear() {
  calls_.clear();
  values_.clear();
  followers_.clear();
  last_ = 0;
  std::ranges::fill(slots_, 0);
}

}  // namespace gapsim
