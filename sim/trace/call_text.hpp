#pragma once

#include <string>

#include "sim/trace/format/call.hpp"

namespace gapsim {

/// A checked call's arguments as blank-separated words: "to=3 tag=7 bytes=4096 request=1".
std::string arguments_text(const Call& call);

}  // namespace gapsim
