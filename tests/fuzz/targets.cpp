#include "tests/fuzz/targets.hpp"

#include <array>
#include <cstring>

#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/temporary_directory.hpp"
#include "sim/convert/convert.hpp"
#include "sim/fit/samples.hpp"
#include "sim/platform/host_files.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/trace/format/manifest.hpp"
#include "sim/trace/manifest_reader.hpp"
#include "sim/trace/summary.hpp"

namespace gapsim::fuzz {
namespace {

/// A directory with one file.
struct Saved {
  Saved(std::string_view name, std::string_view bytes) : file{directory.path() / name} {
    write_text(file, bytes);
  }

  TemporaryDirectory directory;
  std::filesystem::path file;
};

void platform(std::string_view bytes) {
  const Saved saved{"platform.yaml", bytes};
  static_cast<void>(to_yaml(load_platform(saved.file)));
}

/// The first byte chooses the kind.
void quantity(std::string_view bytes) {
  const Typed value{bytes.substr(bytes.empty() ? 0 : 1)};
  switch (bytes.empty() ? 0 : bytes.front()) {
    case 't':
      return static_cast<void>(spell(parse_duration(value, Sign::any)));
    case 's':
      return static_cast<void>(spell(parse_size(value)));
    case 'b':
      return static_cast<void>(spell_bandwidth(parse_bandwidth(value)));
    case 'g':
      return static_cast<void>(spell_time_per_byte(parse_time_per_byte(value, Sign::any)));
    case 'f':
      return static_cast<void>(spell(parse_flop_rate(value)));
    case 'p':
      return static_cast<void>(parse_percentage(value));
    default:
      return static_cast<void>(parse_factor(value));
  }
}

void mapping(std::string_view bytes) {
  static const Platform machine = parse_platform(
      "nodes: {count: 4, cores: 2}\nnetwork: {L: 1us, o: 1us, g: 1us, G: 1ns/B, eager_limit: "
      "1KiB}");
  static_cast<void>(place_from_file(machine, 4, Saved{"hosts", bytes}.file));
}

void samples(std::string_view bytes) {
  static_cast<void>(fit::read_samples(Saved{"samples", bytes}.file));
}

void calibration_csv(std::string_view bytes) {
  static_cast<void>(fit::read_samples(Saved{"PingPong.csv", bytes}.directory.path()));
}

void manifest(std::string_view bytes) {
  static_cast<void>(read_manifests(Saved{manifest_name(0), bytes}.directory.path()));
}

/// Checksums would turn away nearly every change, so the bytes are packed into a block here.
std::string block_of(BlockHeader header, ByteView body) {
  ByteBuffer block(sizeof header);
  header.body_size = compress(body, block);
  header.check = header.checksum();
  std::memcpy(block.data(), &header, sizeof header);
  return {block.begin(), block.end()};
}

/// The first byte is the number of records, or 0 for a note.
void block(std::string_view bytes) {
  const ByteBuffer body{bytes.begin() + (bytes.empty() ? 0 : 1), bytes.end()};
  const std::uint32_t records = bytes.empty() ? 0 : static_cast<std::uint8_t>(bytes.front());
  Encoder names;
  encode(FunctionNames{{"MPI_A", "MPI_B"}}, names);
  const ByteBuffer no_calls{0, 0};
  const Saved saved{block_file_name(0),
                    block_of({.kind = BlockKind::note}, names.bytes()) +
                        (records == 0 ? block_of({.kind = BlockKind::note}, body) : "") +
                        block_of({.calls = records, .kind = BlockKind::last_calls},
                                 records == 0 ? no_calls : body)};
  write_text(saved.directory.path() / manifest_name(0), Manifest{0, 1, true}.text());
  static_cast<void>(summarize(Trace{saved.directory.path()}));
}

/// A trace that an importer made must be sound.
void import_as(const char* format, const char* name, std::string_view bytes) {
  const OpenedTrace opened = open_trace(Saved{name, bytes}.file, {.from = format});
  try {
    static_cast<void>(summarize(*opened.trace));
  } catch (const InputError& error) {
    throw std::logic_error{error.what()};
  }
}

void ti(std::string_view bytes) { import_as("ti", "trace.txt", bytes); }
void goal(std::string_view bytes) { import_as("goal", "run.goal", bytes); }
void liballprof(std::string_view bytes) { import_as("liballprof", "rank-0.txt", bytes); }

constexpr auto all_targets = std::to_array<Target>({
    {"block", block},
    {"calibration_csv", calibration_csv},
    {"goal", goal},
    {"liballprof", liballprof},
    {"manifest", manifest},
    {"mapping", mapping},
    {"platform", platform},
    {"quantity", quantity},
    {"samples", samples},
    {"ti", ti},
});

}  // namespace

bool Target::accepts(std::string_view bytes) const {
  try {
    run(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::span<const Target> targets() { return all_targets; }

}  // namespace gapsim::fuzz
