#include "cli/digest.hpp"

#include <fmt/core.h>

#include <array>

#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/base/wrap.hpp"

namespace gapsim::cli {
namespace {

std::string digest_text(const Digest& digest) {
  Table overview{"", ""};
  for (const auto& [label, value] : digest.overview) {
    overview.add({label, value});
  }
  std::string text = overview.text(0);
  for (const Digest::Section& section : digest.sections) {
    text += "\n" + printable(section.title) + "\n";
    if (!section.rows.empty()) {
      Table table{section.headings};
      for (const std::vector<std::string>& row : section.rows) {
        table.add(row);
      }
      text += table.text();
    }
    text += section.remark.empty() ? "" : wrapped(printable(section.remark), "  ", "  ");
  }
  for (const std::string& note : digest.notes) {
    text += "\n" + wrapped(printable(note), "", "");
  }
  return text;
}

}  // namespace

Option report_option(std::string& file) {
  return {"--report", &file, "FILE", "Also write a page with plots"};
}

Option jobs_option(std::optional<int>& jobs) {
  return {"-j,--jobs", &jobs, "N", "Replays at a time (default: one a core)"};
}

int thread_count(std::optional<int> jobs) {
  return jobs
             ? static_cast<int>(parse_integer({std::to_string(*jobs), "jobs", {"--jobs"}}, 1, 4096))
             : 0;
}

void present(const Digest& digest, const Json& object, bool json, const std::string& report_file) {
  // The page first, since a reader that stops early, such as `head`, ends the program.
  std::exception_ptr failure;
  try {
    if (!report_file.empty()) {
      write_text(report_file, report::digest_page(digest));
    }
  } catch (const InputError&) {
    failure = std::current_exception();
  }
  if (json) {
    print_json(object);
  } else {
    print(digest_text(digest));
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string change(double after, double before) {
  return fmt::format("{:+.1f}%", before > 0 ? 100 * (after / before - 1) : 0.0);
}

std::string joules_text(double joules) {
  constexpr std::array units{"nJ", "uJ", "mJ", "J", "kJ", "MJ", "GJ"};
  double scaled = 1e9 * joules;
  std::size_t unit = 0;
  for (; scaled >= 999.95 && unit + 1 < units.size(); ++unit) {
    scaled /= 1000;
  }
  return joules == 0 ? "0 J" : fmt::format("{:.4g} {}", scaled, units[unit]);
}

}  // namespace gapsim::cli
