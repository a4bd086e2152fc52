#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/progress.hpp"
#include "sim/network/model.hpp"
#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

struct ConvertOptions {
  std::string from;  ///< By default, what the input looks like.
  std::string to;    ///< By default, what the output's extension says, or else "gapsim".
  /// Makes a timeline show the run predicted for it, and unfolds collectives by its rules for
  /// formats that have none.
  const Platform* platform = nullptr;
  NetworkModel network = NetworkModel::links;
  std::string mapping;
  std::vector<std::string> overrides;  ///< For an input that is a platform.
  Progress progress;
};

/// The names that `from` and `to` take.
std::vector<std::string_view> readable_formats();
std::vector<std::string_view> writable_formats();

struct OpenedTrace {
  std::unique_ptr<const Trace> trace;
  std::vector<std::string> remarks;  ///< What the import assumed or could not keep.
};

/// Opens a gapsim trace, or imports any other readable format, leaving no file behind.
OpenedTrace open_trace(const std::filesystem::path& input, const ConvertOptions& options = {});

/// Returns remarks on what was assumed or could not be carried. Throws InputError.
std::vector<std::string> convert(const std::filesystem::path& input,
                                 const std::filesystem::path& output,
                                 const ConvertOptions& options = {});

}  // namespace gapsim
