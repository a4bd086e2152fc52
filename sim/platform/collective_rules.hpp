#pragma once

namespace gapsim {

/// Which algorithm serves each collective. By default, the textbook's.
struct CollectiveRules {};

}  // namespace gapsim
