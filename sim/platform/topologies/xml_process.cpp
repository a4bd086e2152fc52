#include "sim/platform/topologies/xml_process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/base/text.hpp"

namespace gapsim {
namespace {

/// False at the end of the stream.
bool read_line_from(std::FILE* stream, std::string& line) {
  line.clear();
  int letter = 0;
  while ((letter = getc_unlocked(stream)) != EOF && letter != '\n') {
    line += static_cast<char>(letter);
  }
  return letter != EOF;
}

[[noreturn]] void fail_to_start(const std::string& program) {
  throw InputError{{program},
                   "cannot start the reader of SimGrid files: " + system_reason(),
                   "keep lib/gapsim beside gapsim's bin folder"};
}

}  // namespace

XmlProcess::XmlProcess(const std::filesystem::path& file) {
  std::string program = installed_file("lib/gapsim/simgrid-xml");
  std::string argument = file;
  // Unlike a pipe, a socket can be written to without SIGPIPE after the program has died.
  std::array<int, 2> ends{};
  log_.reset(fdopen(memfd_create("simgrid-log", MFD_CLOEXEC), "r"));
  if (!log_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_to_start(program);
  }
  answers_.reset(fdopen(ends[0], "r"));
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(log_.get()), STDERR_FILENO);
  const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
  const int fault =
      posix_spawn(&process_, program.c_str(), &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  if (fault != 0) {
    errno = fault;
    fail_to_start(program);
  }
}

XmlProcess::~XmlProcess() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

std::string XmlProcess::read_line() {
  std::string line;
  if (read_line_from(answers_.get(), line)) {
    return line.starts_with('!') ? throw SimGridFailure{line.substr(1)} : line;
  }
  std::rewind(log_.get());
  while (read_line_from(log_.get(), line) && line.empty()) {
  }
  const bool explained =
      !line.empty() && !line.starts_with("Segmentation") && !line.starts_with("Access violation");
  throw SimGridFailure{explained ? printable(line)
                                 : "SimGrid crashed, as it does if a zone has no routes"};
}

std::string XmlProcess::ask(const std::string& question) {
  const std::string line = question + "\n";
  send(fileno(answers_.get()), line.data(), line.size(), MSG_NOSIGNAL);
  return read_line();
}

}  // namespace gapsim
