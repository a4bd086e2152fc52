#include "sim/convert/convert.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/temporary_directory.hpp"
#include "sim/base/text.hpp"
#include "sim/convert/format.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;
using namespace formats;

/// Even with its manifest lost, so that the reader can say so.
bool is_native(const fs::path& input) {
  return fs::exists(input / manifest_name(0)) || fs::exists(input / block_file_name(0));
}

/// An input is taken for the first format that recognises it.
constexpr Format all_formats[] = {
    {"gapsim", "", is_native},
    {"otf2", ".otf2", is_otf2, read_otf2, write_otf2},
    {"liballprof", "", is_liballprof, read_liballprof},
    {"goal", ".goal", is_goal, read_goal, write_goal},
    {"ti", ".ti", is_ti, read_ti, write_ti},
    {"paje", ".paje", nullptr, nullptr, write_paje},
    {"perfetto", ".json", nullptr, nullptr, write_perfetto},
    {"simgrid", ".xml", nullptr, nullptr, nullptr, write_simgrid},
};
constexpr const Format& native = all_formats[0];

std::vector<std::string_view> names_with(auto Format::*... abilities) {
  std::vector<std::string_view> names;
  for (const Format& format : all_formats) {
    if (&format == &native || ((format.*abilities != nullptr) || ...)) {
      names.push_back(format.name);
    }
  }
  return names;
}

const Format& named(const std::string& name, const std::vector<std::string_view>& choices,
                    const char* option, const char* verb) {
  if (std::ranges::find(choices, name) == choices.end()) {
    throw InputError{{option},
                     fmt::format("gapsim cannot {} the format '{}'", verb, printable(name)),
                     suggest(name, choices)};
  }
  return *std::ranges::find(all_formats, name, &Format::name);
}

const Format& input_format(const fs::path& input, const std::string& name) {
  if (!name.empty()) {
    return named(name, readable_formats(), "--from", "read");
  }
  if (!fs::exists(input)) {
    return native;
  }
  if (fs::is_regular_file(input) && fs::is_empty(input)) {
    throw InputError{{input.string()}, "the file is empty", "copy or record the trace again"};
  }
  for (const Format& format : all_formats) {
    if (format.recognises != nullptr && format.recognises(input)) {
      return format;
    }
  }
  throw InputError{
      {input.string()},
      fs::is_directory(input)
          ? "not a trace: it has no " + manifest_name(0) + ", and no files of another format"
          : fmt::format("not a trace in a format that gapsim reads ({})",
                        fmt::join(readable_formats(), ", ")),
      "check the path and that text is saved as UTF-8; 'gapsim convert --from FORMAT' names the "
      "line at fault"};
}

const Format& output_format(const fs::path& output, const std::string& name) {
  if (!name.empty()) {
    return named(name, writable_formats(), "--to", "write");
  }
  const fs::path last = output.has_filename() ? output : output.parent_path();
  const auto* found = std::ranges::find(all_formats, last.extension().native(), &Format::extension);
  return found != std::end(all_formats) ? *found : native;
}

std::unique_ptr<const Trace> open_as(const Format& format, const fs::path& input,
                                     const ConvertOptions& options, Remarks& remarks) {
  if (&format == &native) {
    return std::make_unique<Trace>(input);
  }
  // A written trace is one block file, which Trace keeps open. Removing it at once means that
  // nothing stays behind, however the replay ends.
  const TemporaryDirectory directory;
  format.read(input, {directory.path() / "trace", options, remarks});
  return std::make_unique<Trace>(directory.path() / "trace", input);
}

}  // namespace

std::vector<std::string_view> readable_formats() { return names_with(&Format::read); }
std::vector<std::string_view> writable_formats() {
  return names_with(&Format::write, &Format::write_platform);
}

OpenedTrace open_trace(const fs::path& input, const ConvertOptions& options) {
  Remarks remarks;
  auto trace = open_as(input_format(input, options.from), input, options, remarks);
  return {std::move(trace), remarks.lines()};
}

std::vector<std::string> convert(const fs::path& input, const fs::path& output,
                                 const ConvertOptions& options) {
  const Format& to = output_format(output, options.to);
  if (std::error_code absent; fs::equivalent(input, output, absent)) {
    throw InputError{{output.string()}, "the output is the input", "choose another name for it"};
  }
  Remarks remarks;
  const Job job{output, options, remarks};
  if (to.write_platform != nullptr) {
    to.write_platform(load_platform(input, options.overrides), job);
  } else if (const Format& from = input_format(input, options.from); &to != &native) {
    to.write(*open_as(from, input, options, remarks), job);
  } else if (&from != &native) {
    from.read(input, job);
  } else {
    throw InputError{
        {Trace{input}.directory().string()},
        "it is a gapsim trace already",
        fmt::format(
            "choose another format with --to: {}",
            fmt::join(std::span<const std::string_view>{writable_formats()}.subspan(1), ", "))};
  }
  return remarks.lines();
}

}  // namespace gapsim
