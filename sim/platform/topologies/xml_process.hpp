#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

namespace gapsim {

/// SimGrid's reason for refusing a file or a question, or its last words before it aborted.
class SimGridFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The running program of sim/platform/simgrid/xml_server.cpp, which describes what it answers.
class XmlProcess {
 public:
  explicit XmlProcess(const std::filesystem::path& file);
  XmlProcess(const XmlProcess&) = delete;
  XmlProcess& operator=(const XmlProcess&) = delete;
  ~XmlProcess();

  /// The next line of output. Throws SimGridFailure.
  std::string read_line();
  std::string ask(const std::string& question);

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  Stream answers_{nullptr, std::fclose};
  Stream log_{nullptr, std::fclose};
  pid_t process_ = 0;
};

}  // namespace gapsim
