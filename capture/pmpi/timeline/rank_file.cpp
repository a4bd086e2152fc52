#include "capture/pmpi/timeline/rank_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <thread>
#include <utility>

namespace gapsim::pmpi {
namespace {

namespace fs = std::filesystem;

int open_new(const fs::path& path) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/// Writing past `ulimit -f` would kill the program.
bool within_limit(std::uint64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

int write_all(int descriptor, ByteView bytes, std::uint64_t offset) {
  if (!within_limit(offset + bytes.size())) {
    return EFBIG;
  }
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      return errno;
    }
    bytes = bytes.subspan(written < 0 ? 0 : written);
  }
  return 0;
}

int create_file(const fs::path& path, const std::string& text) {
  const int descriptor = open_new(path);
  if (descriptor < 0) {
    return errno;
  }
  int failure =
      write_all(descriptor, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, 0);
  if (close(descriptor) != 0 && failure == 0) {
    failure = errno;
  }
  if (failure != 0) {
    unlink(path.c_str());
  }
  return failure;
}

/// 0 if the manifest stays unreadable. Its maker may be between creating and filling it.
Rank ranks_in(const fs::path& manifest) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::ifstream in{manifest};
    for (std::string word; in >> word;) {
      if (Rank ranks = 0; word == "ranks:" && in >> ranks) {
        return ranks;
      }
    }
    std::this_thread::sleep_for(10ms);
  }
  return 0;
}

}  // namespace

void RankFile::create(const fs::path& path) {
  std::error_code reported_by_open;
  fs::create_directories(path.parent_path(), reported_by_open);
  descriptor_ = open_new(path);
  if (descriptor_ < 0) {
    failure_ = errno;
    return;
  }
  path_ = path;
  map_journal();
}

void RankFile::map_journal() {
  const int descriptor = within_limit(sizeof(Journal)) ? open_new(journal_of(path_)) : -1;
  if (descriptor < 0) {
    return;
  }
  // Without its space reserved, a store to the journal of a full disk would raise SIGBUS.
  void* memory =
      posix_fallocate(descriptor, 0, sizeof(Journal)) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  ::close(descriptor);
  if (memory == MAP_FAILED) {
    unlink(journal_of(path_).c_str());
  } else {
    journal_ = static_cast<Journal*>(memory);
  }
}

void RankFile::unmap_journal() {
  if (journal_ != spare_.get()) {
    munmap(std::exchange(journal_, spare_.get()), sizeof(Journal));
  }
}

void RankFile::write(ByteView block) {
  if (descriptor_ < 0 || failure_ != 0) {
    return;
  }
  const int programs_errno = errno;
  if (const int cause = write_all(descriptor_, block, size_); cause != 0) {
    fail(cause);
  }
  size_ += block.size();
  errno = programs_errno;
}

void RankFile::fail(int cause) {
  failure_ = cause;
  unmap_journal();
}

void RankFile::close() {
  if (descriptor_ < 0) {
    return;
  }
  unmap_journal();
  if (::close(std::exchange(descriptor_, -1)) != 0 && failure_ == 0) {
    failure_ = errno;
  }
  if (failure_ == 0) {
    unlink(journal_of(path_).c_str());
  }
}

void RankFile::discard() {
  close();
  if (!path_.empty()) {
    unlink(journal_of(path_).c_str());
    unlink(path_.c_str());
  }
}

int create_manifest(const fs::path& directory, const Manifest& manifest) {
  return create_file(directory / manifest_name(manifest.first_rank), manifest.text());
}

int replace_manifest(const fs::path& directory, const Manifest& manifest) {
  const std::string name = manifest_name(manifest.first_rank);
  const fs::path partial = directory / ("." + name);
  if (const int failure = create_file(partial, manifest.text()); failure != 0) {
    return failure;
  }
  return rename(partial.c_str(), (directory / name).c_str()) == 0 ? 0 : errno;
}

int claim_ranks(const fs::path& directory, Manifest& manifest) {
  manifest.first_rank = 0;
  int failure = EEXIST;
  while (failure == EEXIST) {
    const Rank taken = ranks_in(directory / manifest_name(manifest.first_rank));
    if (taken <= 0) {
      return ENOENT;
    }
    manifest.first_rank += taken;
    failure = create_manifest(directory, manifest);
  }
  return failure;
}

}  // namespace gapsim::pmpi
