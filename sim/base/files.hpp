#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gapsim {

/// A whole text file, less any UTF-8 byte-order mark. `what` names it in errors: "platform".
std::string read_text(const std::filesystem::path& file, std::string_view what);

std::string_view without_byte_order_mark(std::string_view text);

/// Replaces `file` whole or not at all.
void write_text(const std::filesystem::path& file, std::string_view text);

/// An unused name beside `target`, under which output grows until it is whole.
std::filesystem::path partial_path(const std::filesystem::path& target);

/// A part of this installation, such as "lib/libgapsim_capture.so", found from the running program.
std::filesystem::path installed_file(const std::filesystem::path& relative);
/// For a program that uses the library and lies elsewhere. Call it first, with GAPSIM_PREFIX.
void use_installation(const std::filesystem::path& prefix);

}  // namespace gapsim
