#include "capture/benchmark/tcp.hpp"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>

namespace gapsim::benchmark {

void describe_tcp(Log& log) {
  // A launcher's own connection receives a few kilobytes at most.
  constexpr std::uint64_t fewest_bytes = 1U << 15U;
  tcp_info busiest{};
  std::array<char, 17> control{};
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator{"/proc/self/fd", ignored}) {
    const int descriptor = std::stoi(file.path().filename());
    tcp_info info{};
    socklen_t size = sizeof info;
    if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
        info.tcpi_bytes_received > busiest.tcpi_bytes_received) {
      busiest = info;
      control = {};
      size = control.size() - 1;
      getsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, control.data(), &size);
    }
  }
  if (busiest.tcpi_bytes_received >= fewest_bytes) {
    log.fact("tcp", control.data());
    log.fact("tcp_mss", busiest.tcpi_snd_mss);
  }
}

}  // namespace gapsim::benchmark
