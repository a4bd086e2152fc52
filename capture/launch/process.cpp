#include "capture/launch/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <string_view>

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

pid_t start(const Launch& launch, const sigset_t& mask) {
  std::vector<std::string> words = launch.command;
  std::vector<std::string> environment = environment_with(launch.variables);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.output_to_stderr) {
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
  const pid_t child = start(launch, signals.before());
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    signals.pass_next_to(child);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace gapsim
