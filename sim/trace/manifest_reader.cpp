#include "sim/trace/manifest_reader.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

constexpr const char* restore = "copy the manifest again from where the trace was recorded";

template <class Value>
Value field(const YAML::Node& root, const char* key, const fs::path& file) {
  if (!root.IsMap() || !root[key]) {
    throw InputError{{file.string()}, fmt::format("the manifest lacks '{}'", key), restore};
  }
  return root[key].as<Value>();
}

Manifest parse(const fs::path& file, Rank first_rank) {
  const YAML::Node root = YAML::Load(read_text(file, "manifest"));
  const auto line_of = [&](const char* key) {
    return Location{file.string(), static_cast<std::size_t>(root[key].Mark().line + 1)};
  };
  if (field<std::string>(root, "format", file) != "gapsim-trace") {
    throw InputError{line_of("format"), "this is not a gapsim trace",
                     "name a directory that 'gapsim capture' or 'gapsim convert' wrote"};
  }
  if (const int version = field<int>(root, "version", file); version != trace_format_version) {
    throw InputError{
        line_of("version"),
        fmt::format("the trace has format version {}, and this gapsim reads version {}", version,
                    trace_format_version),
        "open it with a newer gapsim"};
  }
  const auto ranks = field<std::int64_t>(root, "ranks", file);
  if (ranks < 1 || ranks > max_ranks - first_rank) {
    throw InputError{line_of("ranks"),
                     fmt::format("a trace holds 1 to {} ranks, not {}", max_ranks, ranks), restore};
  }
  return {first_rank, static_cast<Rank>(ranks), field<bool>(root, "complete", file)};
}

void require_trace(const fs::path& directory) {
  if (!fs::exists(directory)) {
    throw InputError{{directory.string()},
                     "no such trace",
                     "check the path, or record one with 'gapsim capture -o DIR -- mpirun ...'"};
  }
  if (!fs::is_directory(directory)) {
    throw InputError{{directory.string()},
                     "a trace is a directory, and this is a file",
                     "name the directory, or import another format with 'gapsim convert'"};
  }
  if (!fs::exists(directory / manifest_name(0))) {
    throw InputError{{directory.string()},
                     "not a trace: it has no " + manifest_name(0),
                     "name a directory that 'gapsim capture' or 'gapsim convert' wrote"};
  }
}

}  // namespace

std::vector<Manifest> read_manifests(const fs::path& directory) {
  require_trace(directory);
  std::vector<Manifest> worlds;
  for (Rank first = 0; fs::exists(directory / manifest_name(first)); first += worlds.back().ranks) {
    const fs::path file = directory / manifest_name(first);
    try {
      worlds.push_back(parse(file, first));
    } catch (const YAML::Exception& error) {
      throw InputError{{file.string(), static_cast<std::size_t>(error.mark.line + 1)},
                       "the manifest is damaged: " + error.msg,
                       restore};
    }
  }
  return worlds;
}

}  // namespace gapsim
