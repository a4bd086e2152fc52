#include "sim/analysis/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "sim/base/error.hpp"

namespace gapsim {
namespace {

constexpr std::string_view journal_mark = "gapsim-run ";

/// On NFS, a lock is what makes one node see another's lines. File systems that offer none append
/// safely without, and a line that is lost all the same is only computed again.
class FileLock {
 public:
  explicit FileLock(int descriptor) : descriptor_{descriptor} { set(F_WRLCK); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { set(F_UNLCK); }

 private:
  void set(short type) const {
    struct flock whole {
      .l_type = type, .l_whence = SEEK_SET
    };
    fcntl(descriptor_, F_SETLKW, &whole);
  }

  int descriptor_;
};

}  // namespace

StudyJournal::StudyJournal(std::filesystem::path file, std::uint64_t study)
    : file_{std::move(file)},
      lead_{fmt::format("{}{:016x} ", journal_mark, study)},
      descriptor_{open(file_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)} {
  if (descriptor_ < 0) {
    fail();
  }
  std::string start(journal_mark.size(), '\0');
  const ssize_t size = pread(descriptor_, start.data(), start.size(), 0);
  if (size < 0 || !journal_mark.starts_with(start.substr(0, size))) {
    close(descriptor_);
    throw InputError{{file_.string()},
                     "it is not the journal of a study, and is left as it is",
                     "give --journal a new name"};
  }
}

StudyJournal::~StudyJournal() { close(descriptor_); }

void StudyJournal::add(std::size_t run, const RunResult& result) {
  const std::string line =
      fmt::format("{}{} {} {} {} {} ;\n", lead_, run, result.time.count(), result.computing.count(),
                  result.waiting.count(), result.joules.value_or(-1));
  const std::scoped_lock threads{mutex_};
  const FileLock processes{descriptor_};
  if (write(descriptor_, line.data(), line.size()) < 0) {
    fail();
  }
}

std::optional<RunResult> StudyJournal::find(std::size_t run) {
  const std::scoped_lock threads{mutex_};
  if (!results_.contains(run)) {
    read_new_lines();
  }
  const auto found = results_.find(run);
  return found == results_.end() ? std::nullopt : std::optional{found->second};
}

void StudyJournal::read_new_lines() {
  const FileLock processes{descriptor_};
  std::array<char, 1U << 14U> buffer;
  for (ssize_t size = 0; (size = pread(descriptor_, buffer.data(), buffer.size(), read_until_)) > 0;
       read_until_ += size) {
    partial_line_.append(buffer.data(), size);
  }
  std::istringstream lines{partial_line_.substr(0, partial_line_.rfind('\n') + 1)};
  partial_line_.erase(0, lines.view().size());
  for (std::string line; std::getline(lines, line);) {
    // A line that was cut short runs on into the next.
    const std::size_t lead = line.rfind(lead_);
    std::istringstream words{lead == line.npos ? "" : line.substr(lead + lead_.size())};
    std::size_t run = 0;
    std::array<std::int64_t, 3> times{};
    double joules = 0;
    char end = 0;
    if (words >> run >> times[0] >> times[1] >> times[2] >> joules >> end && end == ';') {
      results_[run] = {Duration{times[0]}, Duration{times[1]}, Duration{times[2]},
                       joules < 0 ? std::nullopt : std::optional{joules}};
    }
  }
}

void StudyJournal::fail() const {
  throw InputError{{file_.string()},
                   "cannot write the journal: " + system_reason(),
                   "name a file in a writable directory with --journal"};
}

}  // namespace gapsim
