#include "sim/fit/samples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/files.hpp"
#include "sim/base/text.hpp"
#include "sim/fit/sample_text.hpp"

namespace gapsim::fit {
namespace {

template <class Enum>
Enum named(std::string_view name, std::span<const std::string_view> names, const Location& where) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError{where, fmt::format("unknown name '{}'", printable(name.substr(0, 40))),
                     suggest(name, names)};
  }
  return static_cast<Enum>(found - names.begin());
}

Sample parse_sample(std::string_view line, const Location& where) {
  const Row row{line, ",", where};
  row.require(7, samples_heading);
  return {.scope = named<Scope>(row.text(0), scope_names, where),
          .experiment = named<Experiment>(row.text(1), experiment_names, where),
          .bytes = row.bytes(2),
          .count = row.count(3),
          .pause = row.seconds(4),
          .at = row.number(5),
          .seconds = row.seconds(6)};
}

void check_heading(std::string_view line, const Location& where) {
  const Row row{line, ",", where};
  const Row expected{samples_heading, ",", where};
  for (std::size_t column = 0; column < expected.size(); ++column) {
    if (column == row.size() || row.text(column) != expected.text(column)) {
      throw InputError{where, "the columns are not those that the benchmark wrote",
                       fmt::format("keep them as '{}'", samples_heading)};
    }
  }
}

void check_version(std::string_view line, const Location& where) {
  const Row row{line.substr(samples_signature.size()), ",", where};
  if (row.size() == 0 || row.count(0) != samples_version) {
    throw InputError{where, fmt::format("these samples are not of version {}", samples_version),
                     "fit them with the gapsim that measured them, or calibrate again"};
  }
}

}  // namespace

std::string SampleSet::fact(std::string_view key) const {
  const auto found = facts.find(key);
  return found == facts.end() ? "" : found->second;
}

std::optional<double> SampleSet::number(std::string_view key) const {
  const std::string text = fact(key);
  const Location where{fmt::format("{} ({})", source, key)};
  return text.empty() ? std::nullopt : std::optional{Row{text, ",", where}.number(0)};
}

void SampleSet::merge(const SampleSet& other) {
  source += (source.empty() ? "" : " and ") + other.source;
  facts.insert(other.facts.begin(), other.facts.end());
  samples.insert(samples.end(), other.samples.begin(), other.samples.end());
}

SampleSet parse_own_samples(std::string_view text, const std::string& source) {
  SampleSet set{source};
  const bool marked = text.find(sample_marker) != std::string_view::npos;
  for_each_line(text, source, [&](std::string_view line, const Location& where) {
    if (marked) {
      const std::size_t marker = line.find(sample_marker);
      if (marker == std::string_view::npos) {
        return;
      }
      line.remove_prefix(marker + sample_marker.size());
    }
    const std::size_t colon = line.find(": ");
    if (line.starts_with(samples_signature)) {
      check_version(line, where);
    } else if (line.starts_with(fact_prefix) && colon != std::string_view::npos) {
      set.facts.emplace(line.substr(0, colon).substr(fact_prefix.size()), line.substr(colon + 2));
    } else if (line.starts_with("scope")) {
      check_heading(line, where);
    } else if (!line.starts_with('#')) {
      set.samples.push_back(parse_sample(line, where));
    }
  });
  return set;
}

SampleSet read_samples(const std::filesystem::path& path, Scope scope) {
  if (std::filesystem::is_directory(path)) {
    return read_simgrid_calibration(path, scope);
  }
  const std::string text = read_text(path, "samples");
  if (text.find(samples_signature) != std::string::npos) {
    return parse_own_samples(text, path.string());
  }
  if (text.find("PRTT(1,0,s)") != std::string::npos) {
    return parse_netgauge(text, path.string(), scope);
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError{{path.string()}, "it is binary or UTF-16", "unpack it, or save it as UTF-8"};
  }
  throw InputError{{path.string()},
                   "it holds neither gapsim's samples nor netgauge's LogGP output",
                   "name a .samples.csv file, a file from 'netgauge -x loggp', or the directory "
                   "that holds SimGrid's *_PingPong.csv"};
}

}  // namespace gapsim::fit
