#include "validation/compare/sites.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <filesystem>
#include <memory>

namespace gapsim::validation {
namespace {

namespace fs = std::filesystem;

/// The symbols of one program or library.
class Symbols {
 public:
  Symbols(const fs::path& file, const fs::path& trace) {
    std::error_code ignored;
    if (session_ && fs::is_regular_file(file, ignored) &&
        fs::last_write_time(file, ignored) <= fs::last_write_time(trace, ignored)) {
      module_ = dwfl_report_elf(session_.get(), "", file.c_str(), -1, 0, true);
      dwfl_report_end(session_.get(), nullptr, nullptr);
    }
  }

  /// "solve (sweep.c:42)", or less, or nothing.
  [[nodiscard]] std::string place_of(std::uint64_t return_address) const {
    const Dwarf_Addr call = return_address - 1;
    const char* symbol = module_ == nullptr ? nullptr : dwfl_module_addrname(module_, call);
    if (symbol == nullptr) {
      return {};
    }
    std::string name = std::string_view{symbol}.starts_with("_Z") ? boost::core::demangle(symbol)
                                                                  : std::string{symbol};
    boost::algorithm::erase_all(name, "(anonymous namespace)::");
    name = name.substr(0, name.find('('));
    int line = 0;
    const char* file =
        dwfl_lineinfo(dwfl_module_getsrc(module_, call), nullptr, &line, nullptr, nullptr, nullptr);
    return file == nullptr
               ? fmt::format("{} ({:#x})", name, return_address)
               : fmt::format("{} ({}:{})", name, fs::path{file}.filename().string(), line);
  }

 private:
  /// Only the file itself is read: the library's own search may ask servers on the network.
  static int find_debuginfo(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/,
                            Dwarf_Addr /*base*/, const char* /*file*/, const char* /*link*/,
                            GElf_Word /*checksum*/, char** /*found*/) {
    return -1;
  }
  static constexpr Dwfl_Callbacks callbacks{.find_debuginfo = find_debuginfo};

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{dwfl_begin(&callbacks), dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

}  // namespace

std::uint32_t Sites::look_up(Rank rank, const Call& call) {
  Site site{.function = call.function};
  for (const Module& module : trace_.notes(rank).modules) {
    if (call.site >= module.begin && call.site < module.end) {
      site.module = module.path;
      site.offset = call.site - module.base;
    }
  }
  return numbers_.try_emplace(std::move(site), numbers_.size()).first->second;
}

std::vector<std::string> name_sites(const Trace& trace, std::span<const Site> sites) {
  std::map<std::string, Symbols> modules;
  std::vector<std::string> names;
  for (const Site& site : sites) {
    std::string& name = names.emplace_back(trace.function_names()[site.function]);
    if (site.module.empty()) {
      continue;
    }
    const std::string place = modules.try_emplace(site.module, site.module, trace.directory())
                                  .first->second.place_of(site.offset);
    name += place.empty() ? fmt::format(" at {}+{:#x}", fs::path{site.module}.filename().string(),
                                        site.offset)
                          : " in " + place;
  }
  return names;
}

}  // namespace gapsim::validation
