#pragma once

#include "sim/convert/ti_line.hpp"

namespace gapsim::formats::ti {

/// The blocking action for a collective from barrier to exscan: "reducescatter".
std::string_view action_of(Operation collective);

struct ParsedCollective {
  Call call;
  double flops = 0;  ///< A reduction's arithmetic, which SMPI does after it.
};

/// The call's values point into `values`.
ParsedCollective parse_collective(Operation operation, Line& line, Rank self,
                                  std::vector<std::int64_t>& values);

}  // namespace gapsim::formats::ti
