// Gives a generated trace measured times, to try validation at sizes that no test can run.

#include <iostream>

#include "sim/platform/platform_file.hpp"
#include "tests/validation/stage/stage.hpp"

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::cerr << "usage: stage_run TRACE PLATFORM OUTPUT [KEY=VALUE...]\n";
    return 2;
  }
  gapsim::test::stage_run(gapsim::Trace{argv[1]},
                          gapsim::load_platform(argv[2], {argv + 4, argv + argc}), argv[3]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
