#include "sim/platform/host_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"

namespace gapsim {
namespace {

constexpr NodeId no_node = -1;

struct Line {
  Location where;
  std::vector<std::string> words;  ///< An equals sign is a word of its own.

  [[nodiscard]] std::int32_t number(std::size_t index, std::string_view name, std::int32_t least,
                                    std::int32_t most) const {
    return static_cast<std::int32_t>(parse_integer({words[index], name, where}, least, most));
  }
};

/// The lines that hold more than a comment.
std::vector<Line> read_lines(const std::filesystem::path& file) {
  const std::string text = read_text(file, "mapping");
  if (text.find('\0') != std::string::npos) {
    throw InputError{{file.string()}, "the file is UTF-16 or binary", "save it as UTF-8 text"};
  }
  std::vector<Line> lines;
  Line line{{file.string(), 1}};
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(" \t\r\n=#", at), text.size());
    if (end > at) {
      line.words.push_back(text.substr(at, end - at));
    }
    const char stop = end == text.size() ? '\n' : text[end];
    at = stop == '#' ? std::min(text.find_first_of("\r\n", end), text.size()) : end + 1;
    if (stop == '=') {
      line.words.emplace_back("=");
    } else if (stop == '\n' || (stop == '\r' && text[at] != '\n')) {
      if (!line.words.empty()) {
        lines.push_back(line);
      }
      line.words.clear();
      ++line.where.line;
    }
  }
  return lines;
}

/// Finds nodes by name, and counts the ranks on each.
class Seating {
 public:
  explicit Seating(const Platform& platform) : platform_{platform} {
    for (const NodeGroup& group : platform.nodes) {
      for (std::size_t i = 0; i < group.names.size(); ++i) {
        const NodeId node = node_count_ + static_cast<NodeId>(i);
        named_[group.names[i]] = node;
        const auto [entry, fresh] = short_named_.try_emplace(short_name(group.names[i]), node);
        entry->second = fresh ? node : no_node;
      }
      node_count_ += group.count;
      group_ends_.push_back(node_count_);
    }
  }

  /// Takes a full name, one without its domain, node-N, or Open MPI's relative +nN.
  [[nodiscard]] NodeId find(std::string_view host, const Location& where) const {
    host.remove_prefix(host.find('@') + 1);
    if (const auto exact = named_.find(host); exact != named_.end()) {
      return exact->second;
    }
    const auto brief = short_named_.find(short_name(host));
    if (brief != short_named_.end() && brief->second != no_node) {
      return brief->second;
    }
    for (const std::string_view prefix : {"node-", "+n"}) {
      NodeId node = no_node;
      if (host.starts_with(prefix) &&
          std::from_chars(host.begin() + prefix.size(), host.end(), node).ptr == host.end() &&
          node >= 0 && node < node_count_) {
        return node;
      }
    }
    throw InputError{where, fmt::format("the platform has no node '{}'", printable(host)),
                     printable(fmt::format(
                         "its nodes run from {} to {}; use those, or list yours under 'names' in "
                         "the platform's nodes",
                         platform_.node_name(0), platform_.node_name(node_count_ - 1)))};
  }

  [[nodiscard]] std::int32_t cores(NodeId node) const {
    return platform_.nodes[std::ranges::upper_bound(group_ends_, node) - group_ends_.begin()].cores;
  }

  void seat(NodeId node, const Location& where) {
    if (++seated_[node] > cores(node)) {
      throw InputError{
          where,
          fmt::format("this puts more ranks on {} than its {}",
                      printable(platform_.node_name(node)), counted(cores(node), "core")),
          "move some ranks to other nodes, or raise nodes.cores"};
    }
  }

 private:
  /// An address has no domain to drop.
  static std::string_view short_name(std::string_view name) {
    const bool address = name.find_first_not_of("0123456789.") == std::string_view::npos;
    return address ? name : name.substr(0, name.find('.'));
  }

  const Platform& platform_;
  NodeId node_count_ = 0;
  std::vector<NodeId> group_ends_;
  std::unordered_map<std::string_view, NodeId> named_;
  std::unordered_map<std::string_view, NodeId> short_named_;
  std::unordered_map<NodeId, std::int32_t> seated_;
};

/// Zero if the line does not say.
std::int32_t stated_slots(const Line& line) {
  const std::vector<std::string_view> keys{"slots", "max_slots", "max-slots", "cpu",
                                           "count", "username",  "user",      "port"};
  std::int32_t slots = 0;
  std::int32_t most = 0;
  for (std::size_t i = 1; i < line.words.size(); i += 3) {
    const std::string& key = line.words[i];
    if (i + 2 >= line.words.size() || line.words[i + 1] != "=") {
      throw InputError{line.where, fmt::format("'{}' is not KEY=VALUE", printable(key)),
                       "write each line as 'HOST' or 'HOST slots=N'"};
    }
    if (std::ranges::find(keys, key) == keys.end()) {
      throw InputError{line.where, fmt::format("unknown key '{}'", printable(key)),
                       suggest(key, keys)};
    }
    if (key == "slots" || key == "cpu" || key == "count") {
      slots = line.number(i + 2, key, 1, max_cores);
    } else if (key.starts_with("max")) {
      most = line.number(i + 2, key, 1, max_cores);
    }
  }
  return slots == 0 ? most : slots;
}

/// Fills hosts in order. A host named once without slots offers all its cores; one named several
/// times offers a slot for each line.
std::vector<NodeId> read_hostfile(const std::vector<Line>& lines, Seating& seating, Rank ranks,
                                  const Location& file) {
  struct Host {
    NodeId node;
    Location where;
    std::int64_t slots = 0;
    bool all_cores = false;
  };
  std::vector<Host> hosts;
  std::unordered_map<NodeId, std::size_t> index_of;
  for (const Line& line : lines) {
    const NodeId node = seating.find(line.words[0], line.where);
    const auto [entry, fresh] = index_of.try_emplace(node, hosts.size());
    if (fresh) {
      hosts.push_back({node, line.where});
    }
    const std::int32_t slots = stated_slots(line);
    hosts[entry->second].slots += std::max(slots, 1);
    hosts[entry->second].all_cores = fresh && slots == 0;
  }
  std::vector<NodeId> nodes;
  for (const Host& host : hosts) {
    const std::int64_t slots = host.all_cores ? seating.cores(host.node) : host.slots;
    for (std::int64_t slot = 0; slot < slots && std::ssize(nodes) < ranks; ++slot) {
      seating.seat(host.node, host.where);
      nodes.push_back(host.node);
    }
  }
  if (std::ssize(nodes) < ranks) {
    throw InputError{file,
                     fmt::format("the hostfile has {} for {}", counted(nodes.size(), "slot"),
                                 counted(ranks, "rank")),
                     "add hosts, or raise their slots"};
  }
  return nodes;
}

/// Lines are "rank N=HOST slot=LIST". The cores of a node are alike, so the slot does not matter.
std::vector<NodeId> read_rankfile(const std::vector<Line>& lines, Seating& seating, Rank ranks,
                                  const Location& file) {
  std::vector<NodeId> nodes(ranks, no_node);
  for (const Line& line : lines) {
    const std::vector<std::string>& words = line.words;
    if (words.size() < 4 || words[0] != "rank" || words[2] != "=" ||
        (words.size() > 4 && !words[4].starts_with("slot"))) {
      throw InputError{line.where, "this is not a line of a rankfile",
                       "write it as 'rank 0=HOST slot=0'"};
    }
    const Rank rank = line.number(1, "rank", 0, INT32_MAX);
    const NodeId node = seating.find(words[3], line.where);
    if (rank >= ranks) {
      continue;
    }
    if (nodes[rank] != no_node) {
      throw InputError{line.where, fmt::format("rank {} is placed twice", rank), "keep one line"};
    }
    seating.seat(node, line.where);
    nodes[rank] = node;
  }
  if (const auto missing = std::ranges::find(nodes, no_node); missing != nodes.end()) {
    throw InputError{file, fmt::format("rank {} is not placed", missing - nodes.begin()),
                     fmt::format("give a line to each rank from 0 to {}", ranks - 1)};
  }
  return nodes;
}

}  // namespace

Placement place_from_file(const Platform& platform, Rank ranks, const std::filesystem::path& file) {
  const std::vector<Line> lines = read_lines(file);
  const bool rankfile = !lines.empty() && lines.front().words.front() == "rank";
  Seating seating{platform};
  return {(rankfile ? read_rankfile : read_hostfile)(lines, seating, ranks, {file.string()}),
          fmt::format("as the {} {} says", rankfile ? "rankfile" : "hostfile",
                      printable(file.string()))};
}

}  // namespace gapsim
