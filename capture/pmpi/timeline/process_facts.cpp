#include "capture/pmpi/timeline/process_facts.hpp"

#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace gapsim::pmpi {

Host this_host() {
  std::array<char, HOST_NAME_MAX + 2> name{};
  gethostname(name.data(), name.size() - 1);
  Host host{name.data()};
  std::array<cpu_set_t, 8> allowed{};
  sched_getaffinity(0, sizeof allowed, allowed.data());
  for (int cpu = 0; cpu < static_cast<int>(allowed.size()) * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof allowed, allowed.data())) {
      host.cpus.push_back(cpu);
    }
  }
  return host;
}

int kernel_identity() {
  std::string identity = this_host().name;
  std::ifstream{"/proc/sys/kernel/random/boot_id"} >> identity;
  return static_cast<int>(std::hash<std::string>{}(identity) % INT_MAX);
}

std::string command_line() {
  std::ifstream in{"/proc/self/cmdline"};
  std::string line;
  for (std::string word; std::getline(in, word, '\0');) {
    line.append(line.empty() ? "" : " ").append(word);
  }
  return line;
}

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

std::optional<Module> module_at(std::uint64_t address) {
  Module found{.begin = address};
  const auto search = [](dl_phdr_info* object, std::size_t, void* state) {
    Module& result = *static_cast<Module*>(state);
    for (const ElfW(Phdr) & segment : std::span{object->dlpi_phdr, object->dlpi_phnum}) {
      const std::uint64_t begin = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_LOAD && result.begin - begin < segment.p_memsz) {
        result = {object->dlpi_name, object->dlpi_addr, begin, begin + segment.p_memsz};
        return 1;
      }
    }
    return 0;
  };
  if (dl_iterate_phdr(search, &found) == 0) {
    return std::nullopt;
  }
  std::error_code gone;
  const auto path =
      std::filesystem::canonical(found.path.empty() ? "/proc/self/exe" : found.path, gone);
  if (!gone) {
    found.path = path;
  }
  return found;
}

}  // namespace gapsim::pmpi
