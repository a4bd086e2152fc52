#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/platform/transport_yaml.hpp"

namespace gapsim {
namespace {

using Entries = std::vector<std::string>;

std::string spell_linear(const Linear& linear, int digits) {
  const double slope = linear.per_byte.picoseconds;
  return slope == 0 ? spell(linear.fixed, digits)
                    : fmt::format("{} {} {}", spell(linear.fixed, digits), slope < 0 ? '-' : '+',
                                  spell_time_per_byte({std::abs(slope)}, digits));
}

/// As G or as a bandwidth, whichever is shorter.
std::string gap_per_byte_entry(TimePerByte rate, int digits) {
  const std::string gap = spell_time_per_byte(rate, digits);
  const std::string bandwidth = spell_bandwidth(rate, digits);
  return bandwidth.size() <= gap.size() + 1 && rate.picoseconds > 0 ? "bandwidth: " + bandwidth
                                                                    : "G: " + gap;
}

void add_overheads(Entries& entries, const Segment& segment, const Segment* before, int digits) {
  const auto differs = [&](auto member) {
    return before == nullptr || segment.*member != before->*member;
  };
  const auto add = [&](std::string_view key, const Linear& value) {
    entries.push_back(fmt::format("{}: {}", key, spell_linear(value, digits)));
  };
  const bool sends_differ = differs(&Segment::send_overhead) || differs(&Segment::isend_overhead);
  if (segment.isend_overhead == segment.send_overhead &&
      segment.receive_overhead == segment.send_overhead && segment.post_overhead == 0s &&
      segment.overlap == Linear{}) {
    if (sends_differ || differs(&Segment::receive_overhead) || differs(&Segment::post_overhead)) {
      add("o", segment.send_overhead);
    }
    return;
  }
  if (sends_differ) {
    add("send_overhead", segment.send_overhead);
    add("isend_overhead", segment.isend_overhead);
  }
  if (differs(&Segment::receive_overhead)) {
    add("receive_overhead", segment.receive_overhead);
  }
  if (differs(&Segment::post_overhead)) {
    add("post_overhead", {segment.post_overhead});
  }
}

/// The values that a segment does not inherit from the one before it.
Entries segment_entries(const Segment& segment, const Segment* before, bool restate_overlap,
                        int digits) {
  Entries entries;
  if (before == nullptr || segment.latency != before->latency) {
    entries.push_back("L: " + spell_linear(segment.latency, digits));
  }
  add_overheads(entries, segment, before, digits);
  if (before == nullptr ? restate_overlap || segment.overlap != Linear{}
                        : segment.overlap != before->overlap) {
    entries.push_back("overlap: " + spell_linear(segment.overlap, digits));
  }
  if (before == nullptr || segment.gap != before->gap) {
    entries.push_back("g: " + spell(segment.gap, digits));
  }
  if (before == nullptr || segment.gap_per_byte != before->gap_per_byte) {
    entries.push_back(gap_per_byte_entry(segment.gap_per_byte, digits));
  }
  return entries;
}

bool has_negative_term(const Segment& segment) {
  const auto negative = [](const Linear& line) {
    return line.fixed < 0s || line.per_byte.picoseconds < 0;
  };
  return std::ranges::any_of(
      std::initializer_list<Linear>{segment.latency, segment.overlap, segment.send_overhead,
                                    segment.isend_overhead, segment.receive_overhead,
                                    Linear{segment.post_overhead},
                                    Linear{segment.gap, segment.gap_per_byte}},
      negative);
}

Entries protocol_entries(const Transport& transport, const Transport& base) {
  const auto size = [](Bytes bytes) {
    return bytes == unlimited_bytes ? std::string{"unlimited"} : spell(bytes);
  };
  Entries entries{"eager_limit: " + size(transport.eager_limit)};
  const auto add = [&](auto member, std::string_view key, const auto& value) {
    if (transport.*member != base.*member) {
      entries.push_back(fmt::format("{}: {}", key, value));
    }
  };
  add(&Transport::inline_limit, "inline_limit", size(transport.inline_limit));
  add(&Transport::rendezvous, "rendezvous",
      transport.rendezvous == Rendezvous::put ? "put" : "get");
  add(&Transport::progress, "progress",
      transport.progress == ProgressRule::background ? "background" : "in-calls");
  add(&Transport::send_buffer, "send_buffer", size(transport.send_buffer));
  add(&Transport::burst, "burst", size(transport.burst));
  add(&Transport::streams, "streams", transport.streams);
  add(&Transport::tcp, "tcp", tcp_names[static_cast<std::size_t>(transport.tcp)]);
  add(&Transport::mss, "mss", size(transport.mss));
  return entries;
}

}  // namespace

std::string write_transport(const Transport& transport, const Transport& base, int digits) {
  const std::vector<Segment>& segments = transport.segments;
  const auto lines = [](const Entries& entries) {
    return fmt::format("  {}\n", fmt::join(entries, "\n  "));
  };
  const bool restate_overlap = std::ranges::any_of(
      base.segments, [](const Segment& segment) { return segment.overlap != Linear{}; });
  // Only an item of `segments` may hold a negative term.
  const std::size_t first_listed = has_negative_term(segments.front()) ? 0 : 1;
  std::string text = first_listed == 0
                         ? ""
                         : lines(segment_entries(segments[0], nullptr, restate_overlap, digits));
  text += lines(protocol_entries(transport, base));
  text += first_listed < segments.size() ? "  segments:\n" : "";
  for (std::size_t i = first_listed; i < segments.size(); ++i) {
    Entries entries =
        segment_entries(segments[i], i == 0 ? nullptr : &segments[i - 1], restate_overlap, digits);
    entries.insert(entries.begin(), "from: " + spell(segments[i].from));
    const std::string flow = fmt::format("    - {{{}}}\n", fmt::join(entries, ", "));
    constexpr std::size_t widest = 100;
    text +=
        flow.size() <= widest ? flow : fmt::format("    - {}\n", fmt::join(entries, "\n      "));
  }
  return text;
}

}  // namespace gapsim
