#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/convert/text_input.hpp"
#include "sim/convert/ti_line.hpp"
#include "sim/trace/format/encoding.hpp"

namespace gapsim::formats::ti {

/// Finds each rank's lines in an index's files, a directory's files, or one file that ranks share.
class Sources {
 public:
  explicit Sources(const std::filesystem::path& input);

  [[nodiscard]] Rank ranks() const { return static_cast<Rank>(ranks_.size()); }
  /// Loads `line` with each action of `rank` in turn, and calls `visit`.
  void for_each_action(Rank rank, Line& line, const std::function<void()>& visit);

 private:
  struct Place {
    std::size_t offset = 0;
    std::size_t line = 0;
  };
  /// A run is a rank's consecutive lines. Interleaved files have a run a line, so each takes only
  /// a few bytes: how far it starts from the last.
  struct Runs {
    std::size_t file = 0;
    Place last;
    Encoder steps;
  };

  void scan(std::size_t file);
  void start_run(Rank rank, std::size_t file, Place place);
  std::string_view text_of(std::size_t file);

  std::vector<std::string> files_;
  std::vector<Runs> ranks_;
  std::size_t mapped_file_ = 0;
  std::optional<MappedText> mapped_;
};

}  // namespace gapsim::formats::ti
