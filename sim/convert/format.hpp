#pragma once

#include <map>

#include "sim/base/error.hpp"
#include "sim/convert/convert.hpp"

namespace gapsim::formats {

/// What a conversion assumed or could not carry, each thing said once.
class Remarks {
 public:
  void say(std::string text) { said_.push_back(std::move(text)); }
  /// Becomes "12 calls: TEXT".
  void count_call(std::string_view text);
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  std::vector<std::string> said_;
  std::map<std::string, std::uint64_t, std::less<>> calls_;
};

/// What a reader or a writer works with.
struct Job {
  std::filesystem::path output;
  const ConvertOptions& options;
  Remarks& remarks;

  void report_rank_done(Rank rank, Rank ranks) const {
    if (options.progress) {
      options.progress((rank + 1.0) / ranks);
    }
  }
};

/// Any of the functions may be null.
struct Format {
  std::string_view name;
  std::string_view extension;  ///< Of an output that asks for this format.
  bool (*recognises)(const std::filesystem::path& input) = nullptr;
  /// Writes a gapsim trace to job.output.
  void (*read)(const std::filesystem::path& input, const Job& job) = nullptr;
  void (*write)(const Trace& trace, const Job& job) = nullptr;
  /// For a format that holds a platform, and no trace.
  void (*write_platform)(const Platform& platform, const Job& job) = nullptr;
};

bool is_ti(const std::filesystem::path& input);
void read_ti(const std::filesystem::path& input, const Job& job);
void write_ti(const Trace& trace, const Job& job);
bool is_goal(const std::filesystem::path& input);
void read_goal(const std::filesystem::path& input, const Job& job);
void write_goal(const Trace& trace, const Job& job);
bool is_otf2(const std::filesystem::path& input);
void read_otf2(const std::filesystem::path& input, const Job& job);
void write_otf2(const Trace& trace, const Job& job);
bool is_liballprof(const std::filesystem::path& input);
void read_liballprof(const std::filesystem::path& input, const Job& job);
void write_paje(const Trace& trace, const Job& job);
void write_perfetto(const Trace& trace, const Job& job);
void write_simgrid(const Platform& platform, const Job& job);

}  // namespace gapsim::formats
