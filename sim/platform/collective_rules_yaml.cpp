#include "sim/platform/collective_rules_yaml.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text.hpp"

namespace gapsim {
namespace {

/// In the order of CollectiveRule::Only.
std::vector<std::string_view> condition_names() {
  return {"any",      "blocking",     "non_blocking", "non_commutative",
          "in_place", "power_of_two", "few_elements"};
}

constexpr std::array size_keys{std::pair{"size_below", &CollectiveRule::size_below},
                               std::pair{"total_below", &CollectiveRule::total_below},
                               std::pair{"segment", &CollectiveRule::segment}};

/// In the others, only a root or some members do.
bool all_members_pass_in_place(std::string_view operation) {
  return operation.starts_with("all") || operation.starts_with("reduce_scatter");
}

/// In these, the members share no size.
bool has_size(std::string_view operation) {
  return operation != "barrier" && operation != "gatherv" && operation != "scatterv" &&
         operation != "alltoallv";
}

const CollectivePreset* read_preset(const Field& field) {
  std::vector<std::string_view> names;
  for (const CollectivePreset& preset : collective_presets()) {
    names.push_back(preset.name);
  }
  return &collective_presets()[field.choice(names)];
}

AlgorithmId read_algorithm(const Field& field, std::string_view operation) {
  if (const auto algorithm = find_algorithm(operation, field.text())) {
    return *algorithm;
  }
  std::vector<std::string_view> names;
  for (const AlgorithmName& known : algorithm_names()) {
    if (known.operation == operation) {
      names.push_back(known.name);
    }
  }
  field.refuse(fmt::format("cannot be '{}'", printable(field.text())),
               suggest(field.text(), names));
}

CollectiveRule read_rule(const Field& field, std::string_view operation) {
  if (field.is_scalar()) {
    return {.algorithm = read_algorithm(field, operation)};
  }
  field.allow_keys({"use", "ranks_below", "size_below", "total_below", "only", "segment"});
  CollectiveRule rule{.algorithm = read_algorithm(field.at("use", "linear"), operation)};
  if (const Field* only = field.find("only")) {
    rule.only = static_cast<CollectiveRule::Only>(only->choice(condition_names()));
    if (rule.only == CollectiveRule::Only::in_place && !all_members_pass_in_place(operation)) {
      only->refuse("cannot be 'in_place' here",
                   "remove it: the members would choose differently, since only some of them know");
    }
  }
  if (const Field* ranks = field.find("ranks_below")) {
    rule.ranks_below =
        static_cast<Rank>(parse_integer(ranks->typed(), 1, CollectiveRule::any_ranks));
  }
  for (const auto& [key, member] : size_keys) {
    if (const Field* size = field.find(key)) {
      if (!has_size(operation)) {
        size->refuse("has no meaning",
                     fmt::format("remove it: the members of {} share no size", operation));
      }
      rule.*member = parse_size(size->typed());
    }
  }
  return rule;
}

std::string write_rule(const CollectiveRule& rule) {
  const CollectiveRule plain{.algorithm = rule.algorithm};
  const std::string_view name = algorithm_names()[rule.algorithm].name;
  if (rule == plain) {
    return std::string{name};
  }
  std::string text = fmt::format("{{use: {}", name);
  if (rule.only != plain.only) {
    text += fmt::format(", only: {}", condition_names()[static_cast<std::size_t>(rule.only)]);
  }
  if (rule.ranks_below != plain.ranks_below) {
    text += fmt::format(", ranks_below: {}", rule.ranks_below);
  }
  for (const auto& [key, member] : size_keys) {
    if (rule.*member != plain.*member) {
      text += fmt::format(", {}: {}", key, spell(rule.*member));
    }
  }
  return text + "}";
}

}  // namespace

void expand_preset_name(Field& root) {
  const auto section = std::ranges::find(root.children, "collectives", &Field::key);
  if (section != root.children.end() && !section->scalar.empty()) {
    Field preset = *section;
    preset.key = "preset";
    section->kind = Field::Kind::map;
    section->scalar.clear();
    section->children = {preset};
  }
}

CollectiveRules read_collective_rules(const Field& section) {
  if (!section.scalar.empty()) {
    return {.preset = read_preset(section)};
  }
  std::vector<std::string_view> keys{collective_names.begin(), collective_names.end()};
  keys.emplace_back("preset");
  section.allow_keys(keys);
  CollectiveRules rules;
  for (const Field& entry : section.entries()) {
    if (const auto index = find_collective(entry.key)) {
      for (const Field& item : entry.items()) {
        rules.overrides[*index].push_back(read_rule(item, entry.key));
      }
    } else {
      rules.preset = read_preset(entry);
    }
  }
  return rules;
}

std::string write_collective_rules(const CollectiveRules& rules) {
  std::string overrides;
  for (std::size_t index = 0; index < collective_names.size(); ++index) {
    const auto& own = rules.overrides[index];
    if (!own.empty()) {
      overrides += fmt::format("  {}:", collective_names[index]);
      for (const CollectiveRule& rule : own) {
        overrides += (own.size() == 1 ? " " : "\n    - ") + write_rule(rule);
      }
      overrides += "\n";
    }
  }
  if (!overrides.empty()) {
    return fmt::format("collectives:\n  preset: {}\n{}", rules.preset->name, overrides);
  }
  return rules == CollectiveRules{} ? "" : fmt::format("collectives: {}\n", rules.preset->name);
}

}  // namespace gapsim
