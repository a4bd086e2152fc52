#include "sim/platform/field.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "sim/base/text.hpp"

namespace gapsim {

std::span<const Field> Field::entries() const {
  if (is_list() || !scalar.empty()) {
    refuse("must hold keys and values", "write it as {key: value, ...}, or one key on each line");
  }
  return children;
}

std::span<const Field> Field::items() const {
  return is_list() ? std::span{children} : std::span{this, 1};
}

const Field* Field::find(std::string_view name) const {
  const auto all = entries();
  const auto entry = std::ranges::find(all, name, &Field::key);
  return entry == all.end() ? nullptr : &*entry;
}

const Field& Field::at(std::string_view name, std::string_view example) const {
  const Field* entry = find(name);
  if (entry == nullptr) {
    refuse(fmt::format("lacks '{}'", name), fmt::format("add it, as in '{}: {}'", name, example));
  }
  return *entry;
}

void Field::allow_keys(const std::vector<std::string_view>& known) const {
  for (const Field& entry : entries()) {
    if (std::ranges::find(known, entry.key) == known.end()) {
      const bool glued = entry.key.find_first_of(":=") != std::string::npos;
      throw InputError{
          entry.where,
          fmt::format("unknown key '{}'{}{}", printable(entry.key), path.empty() ? "" : " in ",
                      path),
          glued ? "write 'key: value', with a colon and then a space" : suggest(entry.key, known)};
    }
  }
}

const std::string& Field::text() const {
  if (!is_scalar()) {
    refuse("must be a single value", "remove the brackets, or the lines under it");
  }
  if (scalar.empty()) {
    refuse("has no value", "give it one, or remove it");
  }
  return scalar;
}

std::size_t Field::choice(const std::vector<std::string_view>& choices) const {
  const auto chosen = std::ranges::find_if(
      choices, [this](std::string_view choice) { return boost::iequals(choice, text()); });
  if (chosen == choices.end()) {
    refuse(fmt::format("cannot be '{}'", printable(scalar)), suggest(scalar, choices));
  }
  return static_cast<std::size_t>(chosen - choices.begin());
}

std::string Field::to_flow() const {
  if (is_scalar()) {
    return yaml_scalar(scalar);
  }
  std::string inside;
  for (const Field& child : children) {
    inside += inside.empty() ? "" : ", ";
    inside += (is_map() ? yaml_scalar(child.key) + ": " : "") + child.to_flow();
  }
  return is_map() ? "{" + inside + "}" : "[" + inside + "]";
}

void Field::refuse(std::string_view fault, std::string_view fix) const {
  throw InputError{where, fmt::format("{} {}", path.empty() ? "the file" : printable(path), fault),
                   fix};
}

std::string yaml_scalar(std::string_view text) {
  YAML::Emitter out;
  if (text.find_first_of(",[]{}?") != std::string_view::npos) {
    out << YAML::DoubleQuoted;  // They would end the scalar inside a flow collection.
  }
  out << std::string{text};
  return out.c_str();
}

}  // namespace gapsim
