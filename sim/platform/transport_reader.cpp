#include <fmt/core.h>

#include <algorithm>

#include "sim/platform/transport_yaml.hpp"

namespace gapsim {
namespace {

using Keys = std::vector<std::string_view>;

constexpr std::size_t max_segments = 1024;
constexpr std::int64_t max_streams = 1 << 20;

Keys loggp_keys_and(const Keys& others) {
  Keys keys{"L",
            "o",
            "g",
            "G",
            "bandwidth",
            "send_overhead",
            "isend_overhead",
            "receive_overhead",
            "post_overhead",
            "overlap"};
  keys.insert(keys.end(), others.begin(), others.end());
  return keys;
}

Keys section_keys() {
  return loggp_keys_and({"segments", "eager_limit", "inline_limit", "rendezvous", "progress",
                         "send_buffer", "burst", "streams", "tcp", "mss"});
}

/// Also leads from the full names of LogGP's parameters to their letters.
void allow_keys(const Field& map, const Keys& known) {
  for (const auto& [name, letter] :
       {std::pair{"latency", 'L'}, {"overhead", 'o'}, {"gap", 'g'}, {"gap_per_byte", 'G'}}) {
    if (const Field* field = map.find(name)) {
      throw InputError{field->where, fmt::format("unknown key '{}' in {}", name, map.path),
                       fmt::format("did you mean '{}'?", letter)};
    }
  }
  map.allow_keys(known);
}

/// "1us", or "1us + 0.1ns/B".
Linear read_linear(const Field& field, Sign sign) {
  Typed value = field.typed();
  const std::string_view text = value.text;
  std::size_t split = text.find_first_of("+-", 1);
  while (split != std::string_view::npos && (text[split - 1] == 'e' || text[split - 1] == 'E')) {
    split = text.find_first_of("+-", split + 1);
  }
  value.text = text.substr(0, split);
  Linear linear{parse_duration(value, sign)};
  if (split != std::string_view::npos) {
    const std::size_t digits = std::min(text.find_first_not_of(' ', split + 1), text.size());
    const std::string slope = (text[split] == '-' ? "-" : "") + std::string{text.substr(digits)};
    value.text = slope;
    linear.per_byte = parse_time_per_byte(value, sign);
  }
  return linear;
}

/// Does nothing with a key that is not one of LogGP's.
void assign(Segment& segment, const Field& field, Sign sign) {
  const std::string& key = field.key;
  if (key == "L") {
    segment.latency = read_linear(field, sign);
  } else if (key == "overlap") {
    segment.overlap = read_linear(field, sign);
  } else if (key == "o") {
    segment.send_overhead = read_linear(field, sign);
    segment.isend_overhead = segment.receive_overhead = segment.send_overhead;
    segment.post_overhead = {};
    segment.overlap = {};
  } else if (key == "send_overhead") {
    const bool one_overhead = segment.isend_overhead == segment.send_overhead;
    segment.send_overhead = read_linear(field, sign);
    segment.isend_overhead = one_overhead ? segment.send_overhead : segment.isend_overhead;
  } else if (key == "isend_overhead") {
    segment.isend_overhead = read_linear(field, sign);
  } else if (key == "receive_overhead") {
    segment.receive_overhead = read_linear(field, sign);
  } else if (key == "post_overhead") {
    segment.post_overhead = parse_duration(field.typed(), sign);
  } else if (key == "g") {
    segment.gap = parse_duration(field.typed(), sign);
  } else if (key == "G") {
    segment.gap_per_byte = parse_time_per_byte(field.typed(), sign);
  } else if (key == "bandwidth") {
    segment.gap_per_byte = parse_bandwidth(field.typed());
  }
}

/// Applies the file's values from the general to the particular, and then those of options.
void assign_all(Segment& segment, const Field& map, Sign sign) {
  const Field* gap = map.find("G");
  const Field* bandwidth = map.find("bandwidth");
  if (gap != nullptr && bandwidth != nullptr && !gap->from_option && !bandwidth->from_option) {
    bandwidth->refuse("and G are both given", "keep one of them: bandwidth is 1/G");
  }
  for (const std::string_view key : loggp_keys_and({})) {
    if (const Field* field = map.find(key); field != nullptr && !field->from_option) {
      assign(segment, *field, sign);
    }
  }
  for (const Field& field : map.entries()) {
    if (field.from_option) {
      assign(segment, field, sign);
    }
  }
}

/// Each segment starts as a copy of the one before. Fitted lines may have negative terms.
std::vector<Segment> read_segments(const Field& list, const Segment& smallest) {
  if (list.items().size() > max_segments) {
    list.refuse(fmt::format("has more than {} items", max_segments), "join some of them");
  }
  std::vector<Segment> segments{smallest};
  for (const Field& item : list.items()) {
    allow_keys(item, loggp_keys_and({"from"}));
    const Field& from = item.at("from", "4KiB");
    const Bytes size = parse_size(from.typed());
    if (size > segments.back().from) {
      segments.push_back(segments.back());
    } else if (&item != list.items().data()) {
      from.refuse("is not above that of the segment before", "list segments by ascending size");
    }
    segments.back().from = size;
    assign_all(segments.back(), item, Sign::any);
  }
  return segments;
}

void join_equal_neighbours(std::vector<Segment>& segments) {
  const auto repeated = std::ranges::unique(segments, [](const Segment& a, Segment b) {
    b.from = a.from;
    return a == b;
  });
  segments.erase(repeated.begin(), repeated.end());
}

void read_protocol(const Field& section, Transport& transport) {
  const auto read_size = [&](std::string_view key, Bytes& size) {
    if (const Field* field = section.find(key)) {
      const bool unlimited = field->text() == "unlimited" && key.ends_with("limit");
      size = unlimited ? unlimited_bytes : parse_size(field->typed());
    }
  };
  read_size("eager_limit", transport.eager_limit);
  read_size("inline_limit", transport.inline_limit);
  read_size("send_buffer", transport.send_buffer);
  read_size("burst", transport.burst);
  if (const Field* field = section.find("rendezvous")) {
    transport.rendezvous = static_cast<Rendezvous>(field->choice({"put", "get"}));
  }
  if (const Field* field = section.find("progress")) {
    transport.progress = static_cast<ProgressRule>(field->choice({"background", "in-calls"}));
  }
  if (const Field* field = section.find("streams")) {
    transport.streams = static_cast<int>(parse_integer(field->typed(), 1, max_streams));
  }
  if (const Field* field = section.find("tcp")) {
    transport.tcp = static_cast<Tcp>(field->choice({tcp_names.begin(), tcp_names.end()}));
  }
  read_size("mss", transport.mss);
  if (transport.mss < least_mss || transport.mss > largest_mss) {
    section.find("mss")->refuse("is not between 256B and 64KiB",
                                "give the payload of one frame: 1448B, or 8948B for jumbo frames");
  }
}

Transport read_over(Transport transport, const Field& section) {
  for (Segment& segment : transport.segments) {
    assign_all(segment, section, Sign::not_negative);
  }
  if (const Field* list = section.find("segments")) {
    transport.segments = read_segments(*list, transport.segments.front());
    // An option holds for every size.
    for (const Field& field : section.entries()) {
      for (Segment& segment : transport.segments) {
        if (field.from_option && !list->from_option) {
          assign(segment, field, Sign::not_negative);
        }
      }
    }
  }
  join_equal_neighbours(transport.segments);
  read_protocol(section, transport);
  return transport;
}

/// A forgotten parameter would otherwise be zero, and the prediction wrong in silence.
void require_parameters(const Field& section) {
  const Field* list = section.find("segments");
  const Field* first = list == nullptr || list->items().empty() ? nullptr : list->items().data();
  const bool first_is_smallest =
      first != nullptr && parse_size(first->at("from", "0B").typed()) == 0_B;
  const auto has = [&](std::string_view key) {
    return section.find(key) != nullptr || (first_is_smallest && first->find(key) != nullptr);
  };
  if (!has("L")) {
    section.refuse("lacks 'L', the latency", "add it, as in 'L: 2.5us'");
  }
  if (!has("o") && !(has("send_overhead") && has("receive_overhead"))) {
    section.refuse("lacks 'o', the overhead",
                   "add it, as in 'o: 1.5us', or give send_overhead and receive_overhead");
  }
  if (!has("G") && !has("bandwidth")) {
    section.refuse("lacks 'G', the time per byte",
                   "add it, as in 'G: 0.1ns/B', or give its inverse, as in 'bandwidth: 10GB/s'");
  }
}

}  // namespace

Transport read_network(const Field& section) {
  allow_keys(section, section_keys());
  Transport transport = read_over({}, section);
  require_parameters(section);
  return transport;
}

Transport read_within_node(const Field& section, const Transport& network) {
  Keys keys = section_keys();
  keys.emplace_back("memory_bandwidth");
  allow_keys(section, keys);
  return read_over(network, section);
}

}  // namespace gapsim
