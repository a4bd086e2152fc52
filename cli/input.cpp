#include "cli/input.hpp"

#include "cli/output.hpp"
#include "sim/convert/convert.hpp"

namespace gapsim::cli {

Option trace_argument(std::string& path) {
  return {"trace", &path, "TRACE", "A trace directory, or anything that 'convert' reads", true};
}

std::unique_ptr<const Trace> load_trace(const std::string& path) {
  OpenedTrace opened = open_trace(path, {.progress = ProgressBar{"importing"}.callback()});
  for (const std::string& remark : opened.remarks) {
    print_note(remark);
  }
  return std::move(opened.trace);
}

}  // namespace gapsim::cli
