#include "sim/platform/yaml_reader.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <sstream>

#include "sim/base/text.hpp"

namespace gapsim {
namespace {

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

/// In a flow map, YAML reads "L: 2,5us" as "L: 2" and a key "5us" without a value.
void refuse_split_number(const Field& before, const Field& entry) {
  if (entry.is_scalar() && entry.scalar.empty() && !entry.key.empty() && is_digit(entry.key[0]) &&
      !before.scalar.empty() && is_digit(before.scalar.back())) {
    throw InputError{
        before.where,
        printable(fmt::format("{} '{},{}' has a decimal comma or a thousands separator", before.key,
                              before.scalar, entry.key)),
        "write decimals with a point, as in 2.5, and thousands without a mark, as in 1024"};
  }
}

/// Checks a map's keys, and replaces "<<" by those of its entries that the map lacks.
void finish_map(Field& map) {
  for (std::size_t i = 1; i < map.children.size(); ++i) {
    refuse_split_number(map.children[i - 1], map.children[i]);
  }
  std::map<std::string, std::size_t> line_of;
  for (const Field& entry : map.children) {
    if (const auto [first, fresh] = line_of.emplace(entry.key, entry.where.line); !fresh) {
      throw InputError{
          entry.where,
          fmt::format("duplicate key '{}', first on line {}", printable(entry.key), first->second),
          "keep one of the two"};
    }
  }
  const auto merge = std::ranges::find(map.children, "<<", &Field::key);
  if (merge == map.children.end()) {
    return;
  }
  const Field sources = std::move(*merge);
  map.children.erase(merge);
  for (const Field& source : sources.items()) {
    if (!source.is_map()) {
      throw InputError{sources.where, "'<<' merges only maps", "write it as '<<: *anchor'"};
    }
    for (const Field& entry : source.children) {
      if (line_of.emplace(entry.key, entry.where.line).second) {
        map.children.push_back(entry);
      }
    }
  }
}

/// Turns the parser's events into fields.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string source) : source_{std::move(source)} {}

  Field root() { return root_ ? std::move(*root_) : Field{.where = {source_}}; }
  [[nodiscard]] Location locate(const YAML::Mark& mark) const {
    return {source_, static_cast<std::size_t>(mark.line + 1)};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!root_) {
      OnScalar(mark, "", anchor, "");
    }
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add({.where = locate(mark), .scalar = value}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchored_.find(anchor);
    if (target == anchored_.end()) {
      throw InputError{locate(mark), "an alias stands inside its own anchor", "remove the alias"};
    }
    charge(target->second, locate(mark), open_.size());
    add(target->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Field::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Field::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    finish_map(open_.back().field);
    close();
  }

 private:
  struct Open {
    Field field;
    YAML::anchor_t anchor;
    std::optional<Field> key;  ///< Waiting for its value.
  };

  void open(Field::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{.kind = kind, .where = locate(mark)}, anchor});
    charge(open_.back().field, locate(mark), open_.size());
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.field), closed.anchor);
  }

  /// Counts a field against the limits before it is copied. Long text counts as several values.
  void charge(const Field& field, const Location& where, std::size_t depth) {
    values_ += 1 + (field.scalar.size() + field.key.size()) / 64;
    if (depth > max_yaml_depth || values_ > max_yaml_values) {
      throw InputError{where,
                       fmt::format("the YAML goes past the limit of {} levels or {} values",
                                   max_yaml_depth, with_commas(max_yaml_values)),
                       "nest less, and use fewer aliases"};
    }
    for (const Field& child : field.children) {
      charge(child, where, depth + 1);
    }
  }

  void add(Field field, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      anchored_[anchor] = field;
    }
    if (open_.empty()) {
      if (root_) {
        throw InputError{field.where, "a second YAML document begins here", "keep only one"};
      }
      root_ = std::move(field);
      return;
    }
    Open& parent = open_.back();
    if (field.is_scalar()) {
      charge(field, field.where, open_.size());
    }
    if (parent.field.is_list()) {
      field.key = std::to_string(parent.field.children.size());
    } else if (parent.key) {
      field.key = parent.key->scalar;
      field.where = parent.key->where;
      parent.key.reset();
    } else {
      parent.key = std::move(field);
      return;
    }
    parent.field.children.push_back(std::move(field));
  }

  std::string source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Field> anchored_;
  std::optional<Field> root_;
  std::size_t values_ = 0;
};

void assign_paths(Field& field) {
  constexpr std::size_t longest_key = 40;
  for (Field& child : field.children) {
    child.path = field.path + (field.path.empty() ? "" : ".") + child.key.substr(0, longest_key);
    assign_paths(child);
  }
}

void mark_as_option(Field& field, const Location& option) {
  field.where = option;
  field.from_option = true;
  for (Field& child : field.children) {
    mark_as_option(child, option);
  }
}

void set(Field& field, std::span<const std::string> path, const Field& value);

void set_in_list(Field& list, std::span<const std::string> path, const Field& value) {
  if (!is_digit(path[0][0])) {
    for (Field& item : list.children) {
      set(item, path, value);
    }
    return;
  }
  const auto item = std::ranges::find(list.children, path[0], &Field::key);
  if (item == list.children.end()) {
    throw InputError{
        value.where, fmt::format("{} has no item {}", list.path, printable(path[0])),
        fmt::format("it has {}, numbered from 0", counted(list.children.size(), "item"))};
  }
  set(*item, path.subspan(1), value);
}

void set(Field& field, std::span<const std::string> path, const Field& value) {
  if (path.empty()) {
    std::string key = std::move(field.key);
    field = value;
    field.key = std::move(key);
    return;
  }
  if (field.is_list()) {
    set_in_list(field, path, value);
    return;
  }
  if (!field.scalar.empty()) {
    throw InputError{value.where, fmt::format("{} is a single value, without keys", field.path),
                     fmt::format("set it whole, as in --set {}=VALUE", field.path)};
  }
  field.kind = Field::Kind::map;
  auto& entries = field.children;
  if (const auto old = std::ranges::find(entries, path[0], &Field::key); old == entries.end()) {
    entries.push_back({.key = path[0], .where = value.where, .from_option = true});
  } else if (path.size() == 1) {
    std::rotate(old, old + 1, entries.end());
  }
  set(*std::ranges::find(entries, path[0], &Field::key), path.subspan(1), value);
}

/// "nodes[1].count" and "nodes.1.count" both give nodes, 1, count.
std::vector<std::string> split_path(std::string_view text) {
  std::string spaced{text};
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == '.' || letter == '[' || letter == ']'; }, ' ');
  std::istringstream words{spaced};
  std::vector<std::string> path;
  for (std::string word; words >> word;) {
    path.push_back(word);
  }
  return path;
}

}  // namespace

void check_yaml_size(std::size_t bytes, const std::string& source) {
  if (bytes > max_yaml_bytes) {
    throw InputError{{source},
                     "the file is larger than the limit of " + to_text(Bytes{max_yaml_bytes}),
                     "check that it is the right file"};
  }
}

Field parse_yaml(std::string_view text, const std::string& source) {
  check_yaml_size(text.size(), source);
  std::string lines{text};
  if (text.find('\n') == std::string_view::npos) {
    std::ranges::replace(lines, '\r', '\n');  // YAML allows this line end, and yaml-cpp does not.
  }
  std::istringstream stream{lines};
  TreeBuilder builder{source};
  try {
    YAML::Parser parser{stream};
    if (parser.HandleNextDocument(builder)) {
      parser.HandleNextDocument(builder);
    }
  } catch (const YAML::Exception& error) {
    throw InputError{
        builder.locate(error.mark), "this is not valid YAML: " + printable(error.msg),
        "indent, and follow each colon, with plain spaces, not tabs or no-break spaces; "
        "close every bracket and quote"};
  }
  Field root = builder.root();
  assign_paths(root);
  return root;
}

void apply_override(Field& root, std::string_view assignment) {
  const Location option{"--set " + printable(assignment)};
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> path = split_path(assignment.substr(0, equals));
  if (equals == std::string_view::npos || path.empty() || path.size() > max_yaml_depth) {
    throw InputError{option, "this is not KEY=VALUE", "write it as in --set network.L=2us"};
  }
  const std::string_view text = assignment.substr(equals + 1);
  const bool nested = text.starts_with('[') || text.starts_with('{');
  Field value = nested ? parse_yaml(text, option.source) : Field{.scalar = std::string{text}};
  mark_as_option(value, option);
  set(root, path, value);
  assign_paths(root);
}

}  // namespace gapsim
