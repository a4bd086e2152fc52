#include "capture/benchmark/log.hpp"

#include <cstdio>

#include "capture/benchmark/clock.hpp"

namespace gapsim::benchmark {
namespace {

constexpr double flush_interval = 0.3;
constexpr double forwarding_time = 0.004;

std::string number(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.7g", value);
  return digits.data();
}

}  // namespace

Log::Log(double end) : end_{end} {
  line(std::string{fit::samples_signature} + std::to_string(fit::samples_version));
  line(fit::samples_heading);
}

void Log::fact(std::string_view key, std::string_view value) {
  const std::string_view first_line = value.substr(0, value.find('\n'));
  line(std::string{fit::fact_prefix}.append(key).append(": ").append(first_line));
}

void Log::fact(std::string_view key, double value) { fact(key, number(value)); }

void Log::add(const fit::Sample& sample) {
  line(std::string{name_of(sample.scope)} + "," + std::string{name_of(sample.experiment)} + "," +
       std::to_string(sample.bytes) + "," + std::to_string(sample.count) + "," +
       number(sample.pause) + "," + number(sample.at) + "," + number(sample.seconds));
}

void Log::flush_if_due() {
  if (now() >= next_flush_) {
    flush();
  }
}

void Log::flush() {
  pending_.append(fit::progress_marker).append(number(now() / end_)).append("\n");
  std::fwrite(pending_.data(), 1, pending_.size(), stdout);
  std::fflush(stdout);
  pending_.clear();
  sleep_for(forwarding_time);
  next_flush_ = now() + flush_interval;
}

void Log::line(std::string_view text) {
  pending_.append(fit::sample_marker).append(text).append("\n");
}

}  // namespace gapsim::benchmark
