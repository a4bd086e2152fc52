#include "sim/convert/ti_sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "sim/base/text.hpp"
#include "sim/convert/format.hpp"

namespace gapsim::formats::ti {
namespace {

namespace fs = std::filesystem;

/// Keeps a mistyped rank from claiming gigabytes.
constexpr Rank most_ranks = 1 << 22;

/// The next line that is not empty or a comment; empty at the end. Counts the lines that it takes.
std::string_view take_content(std::string_view& text, std::size_t& lines) {
  while (!text.empty()) {
    ++lines;
    if (const std::string_view line = take_line(text); !line.empty() && line[0] != '#') {
      return line;
    }
  }
  return {};
}

std::string first_content(const fs::path& file) {
  const MappedText mapped{file};
  std::string_view text = mapped.text();
  std::size_t lines = 0;
  return std::string{take_content(text, lines).substr(0, PATH_MAX)};
}

bool is_action(std::string_view line) {
  const bool ranked = whole_number(take_word(line)).has_value();
  const std::string_view action = take_word(line);
  return ranked && !action.empty() && std::isalpha(static_cast<unsigned char>(action[0])) != 0;
}

/// SimGrid lists files as seen from where it ran, and traces get moved since. Files that lie with
/// the index come first, so that a copy does not read its original.
std::optional<fs::path> find_listed(const fs::path& index, const fs::path& listed) {
  const fs::path here = index.parent_path();
  const fs::path in_folder = listed.parent_path().filename() / listed.filename();
  for (const fs::path& candidate :
       {here / listed.relative_path(), here / in_folder, listed, here / listed.filename()}) {
    if (std::error_code absent; fs::is_regular_file(candidate, absent)) {
      return candidate;
    }
  }
  return std::nullopt;
}

bool is_index(const fs::path& file, const std::string& first_line) {
  return !is_action(first_line) && find_listed(file, first_line).has_value();
}

std::vector<std::string> files_in_index(const fs::path& index) {
  const MappedText mapped{index};
  std::string_view text = mapped.text();
  std::vector<std::string> files;
  std::size_t number = 0;
  for (auto line = take_content(text, number); !line.empty(); line = take_content(text, number)) {
    const std::optional<fs::path> file = find_listed(index, line);
    if (!file) {
      throw InputError{{index.string(), number},
                       quote(line) + " is neither a file nor an action",
                       "an index lists one trace file a line, and a trace has lines such as "
                       "'0 compute 1e6', in UTF-8"};
    }
    files.push_back(file->string());
  }
  return files;
}

/// Those of its index if it has one, since that shows up a lost file.
std::vector<std::string> files_in_directory(const fs::path& directory) {
  std::vector<std::string> files;
  std::vector<fs::path> indexes;
  for (const fs::directory_entry& entry : fs::directory_iterator{directory}) {
    if (entry.is_regular_file() && !entry.path().filename().native().starts_with('.')) {
      const std::string first = first_content(entry);
      if (is_action(first)) {
        files.push_back(entry.path().string());
      } else if (is_index(entry, first)) {
        indexes.push_back(entry);
      }
    }
  }
  if (indexes.size() > 1) {
    throw InputError{{directory.string()},
                     fmt::format("it holds {} index files", indexes.size()),
                     "name the one to read, such as " + quote(indexes[0].string())};
  }
  return indexes.empty() ? files : files_in_index(indexes[0]);
}

std::vector<std::string> files_of(const fs::path& input) {
  std::vector<std::string> files{input.string()};
  if (fs::is_directory(input)) {
    files = files_in_directory(input);
  } else if (!is_action(first_content(input))) {
    files = files_in_index(input);
  }
  // An index may name a shared file once for each rank.
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace

Sources::Sources(const fs::path& input) : files_{files_of(input)} {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    scan(file);
  }
  const auto lacking =
      std::ranges::find(ranks_, 0U, [](const Runs& runs) { return runs.last.line; });
  if (ranks_.empty() || lacking != ranks_.end()) {
    throw InputError{{input.string()},
                     fmt::format("it has no action of rank {}", lacking - ranks_.begin()),
                     "name the index or directory that has every rank's file; an idle rank needs "
                     "the line 'RANK init'"};
  }
}

std::string_view Sources::text_of(std::size_t file) {
  if (!mapped_ || mapped_file_ != file) {
    mapped_.emplace(files_[file]);
    mapped_file_ = file;
  }
  return mapped_->text();
}

void Sources::scan(std::size_t file) {
  const std::string_view whole = text_of(file);
  std::string_view text = whole;
  std::int64_t current = -1;
  std::size_t number = 0;
  for (auto line = take_content(text, number); !line.empty(); line = take_content(text, number)) {
    if (line.find('\r') != std::string_view::npos) {
      throw InputError{{files_[file], number},
                       "a carriage return stands without a line feed",
                       "save the file with Unix or Windows line ends"};
    }
    const std::string_view word = take_word(line);
    const std::int64_t rank = whole_number(word).value_or(-1);
    if (rank < 0 || rank >= most_ranks) {
      throw InputError{{files_[file], number},
                       quote(word) + " is not a rank",
                       "start each line with a rank from 0 to " + with_commas(most_ranks - 1)};
    }
    if (rank != current) {
      start_run(static_cast<Rank>(rank), file,
                {static_cast<std::size_t>(word.data() - whole.data()), number});
      current = rank;
    }
  }
  if (current < 0) {
    throw InputError{{files_[file]}, "it has no actions", "copy it again; it may be cut short"};
  }
}

void Sources::start_run(Rank rank, std::size_t file, Place place) {
  if (rank >= ranks()) {
    ranks_.resize(static_cast<std::size_t>(rank) + 1);
  }
  Runs& runs = ranks_[rank];
  if (runs.last.line != 0 && runs.file != file) {
    throw InputError{{files_[file], place.line},
                     fmt::format("rank {} has actions in {} too", rank, quote(files_[runs.file])),
                     "keep each rank in one file, and each run in a directory of its own"};
  }
  runs.steps.put(place.offset - runs.last.offset);
  runs.steps.put(place.line - runs.last.line);
  runs.file = file;
  runs.last = place;
}

void Sources::for_each_action(Rank rank, Line& line, const std::function<void()>& visit) {
  const Runs& runs = ranks_[rank];
  const std::string_view whole = text_of(runs.file);
  Place start;
  for (Decoder steps{runs.steps.bytes()}; !steps.rest().empty();) {
    start.offset += steps.take();
    start.line += steps.take();
    std::string_view text = whole.substr(start.offset);
    std::size_t number = start.line - 1;
    for (auto words = take_content(text, number); whole_number(take_word(words)) == rank;
         words = take_content(text, number)) {
      line.load(words, files_[runs.file], number);
      visit();
    }
  }
}

}  // namespace gapsim::formats::ti

namespace gapsim::formats {

bool is_ti(const std::filesystem::path& input) {
  if (std::filesystem::is_directory(input)) {
    return !ti::files_in_directory(input).empty();
  }
  const std::string first = ti::first_content(input);
  // SimGrid's own index is known by its folder's name, even with the folder lost.
  return ti::is_action(first) || ti::is_index(input, first) ||
         first.find("_files/") != std::string::npos;
}

}  // namespace gapsim::formats
