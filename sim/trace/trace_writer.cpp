#include "sim/trace/trace_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim {

namespace fs = std::filesystem;

TraceWriter::TraceWriter(fs::path directory, Rank ranks)
    : directory_{std::move(directory)},
      output_{directory_, StagedOutput::Kind::directory},
      ranks_{ranks} {
  if (ranks < 1 || ranks > max_ranks) {
    throw InputError{{directory_.string()},
                     fmt::format("a trace holds 1 to {} ranks, not {}", max_ranks, ranks),
                     "use a rank count in that range"};
  }
  file_.open(output_.path() / block_file_name(0), std::ios::binary);
  check_written();
}

std::uint16_t TraceWriter::function(std::string_view name) {
  std::vector<std::string>& names = functions_.names;
  const auto index = std::ranges::find(names, name) - names.begin();
  if (index == std::ssize(names)) {
    names.emplace_back(name);
  }
  return static_cast<std::uint16_t>(index);
}

void TraceWriter::begin_rank(Rank rank, std::optional<Nanoseconds> start) {
  if (stream_) {
    stream_->finish();
  }
  stream_.emplace(rank, block_budget(ranks_), start, [this](ByteView block) {
    file_.write(reinterpret_cast<const char*>(block.data()), std::ssize(block));
    check_written();
  });
}

void TraceWriter::commit() {
  stream_->note(functions_);
  stream_->finish();
  file_.close();
  check_written();
  write_text(output_.path() / manifest_name(0), Manifest{0, ranks_, true}.text());
  output_.commit();
}

void TraceWriter::check_written() const {
  if (!file_) {
    throw InputError{{directory_.string()},
                     "cannot write the trace: " + system_reason(),
                     "choose a writable directory with free space"};
  }
}

}  // namespace gapsim
