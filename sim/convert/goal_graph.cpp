#include "sim/convert/goal_graph.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/convert/text_input.hpp"

namespace gapsim::formats::goal {
namespace {

constexpr const char* operations_hint =
    "write 'send 8b to 1 tag 0', 'recv 8b from 0 tag 0', 'calc 100' or 'a requires b'";

class Parser {
 public:
  Parser(const std::filesystem::path& file, Remarks& remarks)
      : file_{file}, where_{file.string()}, remarks_{remarks} {}

  Graph parse() {
    for (std::string_view text = file_.text(); !text.empty();) {
      ++where_.line;
      rest_ = without_comment(take_line(text));
      if (const std::string_view word = take_word(rest_); !word.empty()) {
        statement(word);
        if (const std::string_view extra = take_word(rest_); !extra.empty()) {
          fail(quote(extra) + " is not expected here", "write one statement a line");
        }
      }
    }
    if (open_ != nullptr || ranks_ == 0 || std::ssize(graph_) < ranks_) {
      fail(fmt::format("the schedule ends before rank {} does",
                       graph_.size() - (open_ != nullptr ? 1 : 0)),
           "copy the file again, or give each rank a block 'rank N {' ... '}'");
    }
    return std::move(graph_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause, std::string_view fix) const {
    throw InputError{where_, cause, fix};
  }

  std::string_view without_comment(std::string_view line) {
    if (in_comment_ || line.starts_with("/*")) {
      const std::size_t end = line.find("*/");
      in_comment_ = end == std::string_view::npos;
      line = in_comment_ ? "" : line.substr(end + 2);
    }
    return line.substr(0, line.find("//"));
  }

  std::int64_t number(std::string_view word, const char* what, std::int64_t least,
                      std::int64_t most) const {
    const std::optional<std::int64_t> value = number_from<std::int64_t>(word);
    if (!value || *value < least || *value > most) {
      fail(fmt::format("{} cannot be {}", what, quote(word)),
           fmt::format("give a whole number from {} to {}", least, most));
    }
    return *value;
  }

  void expect(std::string_view wanted) {
    if (const std::string_view word = take_word(rest_); word != wanted) {
      fail(fmt::format("{} stands where '{}' should", quote(word), wanted),
           open_ != nullptr ? operations_hint : "open each rank as in 'rank 0 {'");
    }
  }

  void statement(std::string_view word) {
    if (ranks_ == 0) {
      if (word != "num_ranks") {
        fail("the schedule does not start with num_ranks", "start it as in 'num_ranks 4'");
      }
      ranks_ = static_cast<Rank>(number(take_word(rest_), "num_ranks", 1, max_ranks));
    } else if (open_ == nullptr) {
      open_rank(word);
    } else if (word == "}") {
      open_ = nullptr;
    } else if (const std::size_t colon = word.find(':'); colon != std::string_view::npos) {
      if (!labels_.emplace(word.substr(0, colon), open_->size()).second) {
        fail("the label " + quote(word.substr(0, colon)) + " is used twice",
             "give each operation of a rank its own");
      }
      operation(colon + 1 < word.size() ? word.substr(colon + 1) : take_word(rest_));
    } else if (word == "send" || word == "recv" || word == "calc") {
      operation(word);
    } else {
      dependency(word);
    }
  }

  void open_rank(std::string_view word) {
    std::string_view rank = take_word(rest_);
    const bool has_brace = rank.ends_with('{');
    rank.remove_suffix(has_brace ? 1 : 0);
    if (word != "rank" || number(rank, "the rank", 0, ranks_ - 1) != std::ssize(graph_)) {
      fail(fmt::format("rank {} should open here", graph_.size()),
           "write every rank, in ascending order, as in 'rank 0 {'");
    }
    if (!has_brace) {
      expect("{");
    }
    open_ = &graph_.emplace_back();
    labels_ = {};
  }

  void operation(std::string_view word) {
    Node& node = open_->emplace_back(Node{.line = where_.line});
    if (word == "calc") {
      node.amount = number(take_word(rest_), "the time", 0, max_interval.count());
    } else if (word == "send" || word == "recv") {
      const bool sends = word == "send";
      std::string_view size = take_word(rest_);
      size.remove_suffix(size.ends_with('b') ? 1 : 0);
      node.operation = sends ? Operation::send : Operation::receive;
      node.amount = number(size, "the size", 0, static_cast<std::int64_t>(max_message_size));
      expect(sends ? "to" : "from");
      const std::int64_t peer = number(take_word(rest_), "the peer", sends ? 0 : -1, ranks_ - 1);
      node.peer = peer < 0 ? any_rank : static_cast<Rank>(peer);
    } else {
      fail("there is no operation " + quote(word), operations_hint);
    }
    options(node);
  }

  void options(Node& node) {
    for (std::string_view key; !(key = take_word(rest_)).empty();) {
      if (key == "tag") {
        const int least = node.operation == Operation::receive ? any_tag : 0;
        node.tag = static_cast<std::int32_t>(number(take_word(rest_), "the tag", least, INT32_MAX));
      } else if (key != "cpu" && key != "nic") {
        fail("there is no option " + quote(key), "use tag, cpu or nic");
      } else if (number(take_word(rest_), "its number", 0, UINT8_MAX) != 0) {
        remarks_.count_call(
            "a further cpu or nic is named; a rank has one of each, which its operations share");
      }
    }
  }

  void dependency(std::string_view label) {
    const std::string_view verb = take_word(rest_);
    if (verb != "requires" && verb != "irequires") {
      fail("there is no statement " + quote(label), operations_hint);
    }
    const NodeIndex later = labelled(label);
    (*open_)[later].needs.push_back({labelled(take_word(rest_)), verb == "irequires"});
  }

  [[nodiscard]] NodeIndex labelled(std::string_view label) const {
    const auto found = labels_.find(label);
    if (found == labels_.end()) {
      fail("no earlier operation of this rank has the label " + quote(label),
           "write each operation before its dependencies");
    }
    return found->second;
  }

  MappedText file_;
  Location where_;
  Remarks& remarks_;
  std::string_view rest_;
  bool in_comment_ = false;
  Rank ranks_ = 0;
  Graph graph_;
  std::vector<Node>* open_ = nullptr;
  std::unordered_map<std::string_view, NodeIndex> labels_;
};

}  // namespace

Graph parse_graph(const std::filesystem::path& file, Remarks& remarks) {
  return Parser{file, remarks}.parse();
}

}  // namespace gapsim::formats::goal
