#pragma once

#include <string>
#include <vector>

#include "sim/trace/call_text.hpp"
#include "sim/trace/cursor.hpp"

namespace gapsim::test {

/// A rank's records as "MPI_Send to=1 tag=0 bytes=8", with "+250 " first after any computation.
inline std::vector<std::string> records_of(const Trace& trace, Rank rank) {
  std::vector<std::string> records;
  Cursor cursor{trace, rank};
  while (const Call* call = cursor.next()) {
    std::string& text = records.emplace_back();
    if (cursor.compute() > 0ns) {
      text = "+" + std::to_string(cursor.compute().count()) + " ";
    }
    const std::string arguments = arguments_text(*call);
    text += trace.name_of(*call) + (arguments.empty() ? "" : " ") + arguments;
  }
  return records;
}

}  // namespace gapsim::test
