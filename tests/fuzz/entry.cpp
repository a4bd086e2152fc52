// libFuzzer's entry point. GAPSIM_FUZZ_TARGET chooses the parser.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

const gapsim::fuzz::Target& chosen_target() {
  const char* const name = std::getenv("GAPSIM_FUZZ_TARGET");
  const auto all = gapsim::fuzz::targets();
  const auto found =
      std::ranges::find(all, name == nullptr ? "" : name, &gapsim::fuzz::Target::name);
  if (found == all.end()) {
    std::cerr << "set GAPSIM_FUZZ_TARGET to the name of a folder in tests/fuzz/seeds\n";
    std::_Exit(2);
  }
  return *found;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const gapsim::fuzz::Target& target = chosen_target();
  static_cast<void>(target.accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
