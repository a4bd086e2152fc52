#pragma once

#include <string>
#include <string_view>

#include "sim/fit/sample_format.hpp"

namespace gapsim::benchmark {

/// The samples, on standard output: the one channel that every launcher brings home. Forwarding
/// them takes CPU time and network, so they are held back and leave in batches.
class Log {
 public:
  /// Measuring is to last until now() reaches `end`.
  explicit Log(double end);

  void fact(std::string_view key, std::string_view value);
  void fact(std::string_view key, double value);
  void add(const fit::Sample& sample);

  void flush_if_due();
  void flush();

 private:
  void line(std::string_view text);

  double end_;
  double next_flush_ = 0;
  std::string pending_;
};

}  // namespace gapsim::benchmark
