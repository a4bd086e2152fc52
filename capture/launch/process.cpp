#include "capture/launch/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <string_view>
#include <thread>

#include "sim/base/error.hpp"

namespace gapsim {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string{text.substr(0, text.find('='))})) {
      entries.emplace_back(text);
    }
  }
  for (const auto& [name, value] : variables) {
    entries.emplace_back(name).append("=").append(value);
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    pointers[i] = words[i].data();
  }
  return pointers;
}

/// Holds back the signals that concern the child, so that they can be awaited one by one.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int number : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
      sigaddset(&held_, number);
    }
    // If SIGCHLD is inherited as ignored, the kernel discards the exit status.
    std::signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] const sigset_t& before() const { return before_; }

  void pass_next_to(pid_t child) const {
    siginfo_t signal{};
    const timespec patience{.tv_sec = 1};  // Another thread may have taken the SIGCHLD.
    // The terminal signals the child too, and mpirun takes a second Ctrl-C as an order to die.
    if (sigtimedwait(&held_, &signal, &patience) > 0 && signal.si_signo != SIGCHLD &&
        signal.si_code != SI_KERNEL) {
      kill(child, signal.si_signo);
    }
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

/// A pipe, and a thread that reads it.
class OutputReader {
 public:
  explicit OutputReader(const std::function<void(std::string_view)>& read_line) {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw InputError{{"gapsim"}, "cannot make a pipe: " + system_reason(), "raise 'ulimit -n'"};
    }
    thread_ = std::jthread{[&](const std::stop_token& stop) { drain(stop, read_line); }};
  }
  OutputReader(const OutputReader&) = delete;
  OutputReader& operator=(const OutputReader&) = delete;
  ~OutputReader() {
    close(ends_[1]);
    thread_ = {};
    close(ends_[0]);
  }

  [[nodiscard]] int inlet() const { return ends_[1]; }

 private:
  /// A daemon that the launcher leaves behind may hold the pipe open, so silence ends it too.
  void drain(const std::stop_token& stop, const std::function<void(std::string_view)>& read_line) {
    std::string text;
    std::array<char, 65536> block{};
    for (pollfd outlet{ends_[0], POLLIN};;) {
      const bool last_chance = stop.stop_requested();
      if (poll(&outlet, 1, 200) <= 0) {
        if (last_chance) {
          return;
        }
        continue;
      }
      const ssize_t length = read(ends_[0], block.data(), block.size());
      if (length <= 0) {
        return;
      }
      text.append(block.data(), static_cast<std::size_t>(length));
      std::size_t start = 0;
      for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos;
           start = end + 1) {
        read_line(std::string_view{text}.substr(start, end - start));
      }
      text.erase(0, start);
    }
  }

  std::array<int, 2> ends_{};
  std::jthread thread_;
};

pid_t start(const Launch& launch, const sigset_t& mask, const std::optional<OutputReader>& reader) {
  std::vector<std::string> words = launch.command;
  std::vector<std::string> environment = environment_with(launch.variables);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (reader) {
    posix_spawn_file_actions_adddup2(&actions, reader->inlet(), STDOUT_FILENO);
  } else if (launch.output_to_stderr) {
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, words.front().c_str(), &actions, &attributes,
                   null_terminated(words).data(), null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) {
    errno = failure;
    throw InputError{{words.front()},
                     "cannot run it: " + system_reason(),
                     "check the name and PATH; on a cluster, load the MPI module first"};
  }
  return child;
}

}  // namespace

int run_and_wait(const Launch& launch) {
  if (launch.command.empty()) {
    throw InputError{{"gapsim"}, "no command to run", "end with one, as in '-- mpirun -np 4'"};
  }
  const HeldSignals signals;
  std::optional<OutputReader> reader;
  if (launch.read_line) {
    reader.emplace(launch.read_line);
  }
  const pid_t child = start(launch, signals.before(), reader);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    signals.pass_next_to(child);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace gapsim
