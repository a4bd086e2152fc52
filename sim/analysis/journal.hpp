#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "sim/base/units.hpp"

namespace gapsim {

/// What a study keeps of one replay.
struct RunResult {
  Duration time{};
  Duration computing{};  ///< Of the mean rank.
  Duration waiting{};
  std::optional<double> joules;
};

/// The finished runs of studies, a line each, in a file that many processes may add to. Lines of
/// other studies, and lines cut short, are passed over. Safe to share between threads.
class StudyJournal {
 public:
  /// Throws InputError if the file cannot be written, or holds anything else.
  StudyJournal(std::filesystem::path file, std::uint64_t study);
  StudyJournal(const StudyJournal&) = delete;
  StudyJournal& operator=(const StudyJournal&) = delete;
  ~StudyJournal();

  void add(std::size_t run, const RunResult& result);
  /// Looks at what any process has added by now.
  std::optional<RunResult> find(std::size_t run);

 private:
  void read_new_lines();
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::string lead_;  ///< Of this study's lines.
  int descriptor_;
  std::int64_t read_until_ = 0;
  std::string partial_line_;
  std::map<std::size_t, RunResult> results_;
  std::mutex mutex_;
};

}  // namespace gapsim
