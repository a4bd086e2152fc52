#include "sim/trace/block_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <utility>

#include "sim/trace/format/journal.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim {
namespace {
/// Well within the tightest limit that users meet, `ulimit -n 256`.
constexpr std::size_t max_open_files = 64;
}  // namespace

BlockFiles::~BlockFiles() {
  for (const std::uint32_t file : open_) {
    close(files_[file].descriptor);
  }
}

void BlockFiles::find_in(const std::filesystem::path& directory) {
  for (const auto& entry : std::filesystem::directory_iterator{directory}) {
    // Hidden files are not ours: macOS archives put "._NAME" beside every file.
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == block_file_extension && !hidden && entry.is_regular_file()) {
      files_.push_back({entry.path(), entry.file_size()});
    }
  }
  std::ranges::sort(files_, {}, [](const File& file) -> auto& { return file.path.native(); });
}

Bytes BlockFiles::total_size() const {
  Bytes total{};
  for (const File& file : files_) {
    total += Bytes{file.size};
  }
  return total;
}

int BlockFiles::descriptor(std::uint32_t file) const {
  const File& wanted = files_[file];
  if (wanted.descriptor < 0) {
    if (open_.size() == max_open_files) {
      close(std::exchange(files_[open_.front()].descriptor, -1));
      open_.pop_front();
    }
    wanted.descriptor = open(wanted.path.c_str(), O_RDONLY | O_CLOEXEC);
    if (wanted.descriptor < 0) {
      throw InputError{
          {wanted.path.string()}, "cannot open: " + system_reason(), "check its permissions"};
    }
    open_.push_back(file);
  }
  return wanted.descriptor;
}

bool BlockFiles::has_journal(std::uint32_t file) const {
  return std::filesystem::exists(journal_of(files_[file].path));
}

void BlockFiles::recover(std::uint32_t file, std::uint64_t offset, Rank rank,
                         CallNumber first_call) {
  File& cut = files_[file];
  cut.size = offset;
  std::ifstream in{journal_of(cut.path), std::ios::binary};
  const auto journal = std::make_unique<Journal>();
  if (in.read(reinterpret_cast<char*>(journal.get()), sizeof(Journal))) {
    cut.recovered = journal->as_block(rank, first_call);
    cut.size += cut.recovered.size();
  }
}

void BlockFiles::read(std::uint32_t file, std::uint64_t offset,
                      std::span<std::uint8_t> into) const {
  const ByteBuffer& recovered = files_[file].recovered;
  const std::uint64_t stored = files_[file].size - recovered.size();
  if (!recovered.empty() && offset + into.size() > stored) {
    const std::uint64_t from = std::max(offset, stored);
    std::copy_n(recovered.data() + (from - stored), offset + into.size() - from,
                into.data() + (from - offset));
    into = into.first(from - offset);
  }
  std::unique_lock lock{mutex_};
  const int opened = descriptor(file);
  if (files_.size() <= max_open_files) {
    lock.unlock();  // No thread will close it.
  }
  const ssize_t got = pread(opened, into.data(), into.size(), static_cast<off_t>(offset));
  if (got != static_cast<ssize_t>(into.size())) {
    throw damage(file, offset, got < 0 ? system_reason() : "the file shrank while it was read");
  }
}

InputError BlockFiles::damage(std::uint32_t file, std::uint64_t offset,
                              std::string_view cause) const {
  return {{files_[file].path.string()},
          fmt::format("damaged at byte {}: {}", offset, cause),
          "copy the trace again from where it was recorded, or record it again"};
}

BlockHeader parse_header(ByteView bytes) {
  BlockHeader header;
  if (bytes.size() < sizeof header) {
    throw FormatError{"the file is cut short inside a block's header"};
  }
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.check != header.checksum() || header.kind > BlockKind::note) {
    throw FormatError{"a block's header fails its checksum"};
  }
  return header;
}

}  // namespace gapsim
