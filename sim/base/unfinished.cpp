#include "sim/base/unfinished.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace gapsim {
namespace {

/// A signal handler may neither lock nor allocate. Paths beyond these are removed by scope alone.
std::array<std::atomic<const char*>, 256> paths;

void replace_path(const char* before, const char* after) {
  for (std::atomic<const char*>& slot : paths) {
    if (const char* expected = before; slot.compare_exchange_strong(expected, after)) {
      return;
    }
  }
}

/// As remove_all, with system calls alone. It never follows a link.
void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) {
    return;
  }
  const int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (directory < 0) {
    return;
  }
  alignas(dirent64) std::array<char, 4096> entries{};
  for (ssize_t size = 0; (size = getdents64(directory, entries.data(), entries.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
      if (const std::string_view child = entry->d_name; child != "." && child != "..") {
        remove_tree(directory, entry->d_name);
      }
      offset += entry->d_reclen;
    }
  }
  close(directory);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void clean_up_and_end(int number) {
  for (const std::atomic<const char*>& slot : paths) {
    if (const char* const path = slot) {
      remove_tree(AT_FDCWD, path);
    }
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// A signal that is ignored, as under nohup, stays so.
void handle(int number, void (*handler)(int)) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  if (action.sa_handler != SIG_IGN) {
    action.sa_handler = handler;
    sigfillset(&action.sa_mask);
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

Unfinished::Unfinished(std::filesystem::path path) : path_{std::move(path)} {
  replace_path(nullptr, path_.c_str());
}

Unfinished::~Unfinished() {
  remove_tree(AT_FDCWD, path_.c_str());
  replace_path(path_.c_str(), nullptr);
}

void clean_up_on_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    handle(number, clean_up_and_end);
  }
  handle(SIGXFSZ, [](int) {});  // Unlike SIG_IGN, a handler is not passed on to other programs.
}

}  // namespace gapsim
