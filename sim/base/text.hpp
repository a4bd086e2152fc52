#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

/// Four significant digits in the handiest unit: "12.35 ms".
std::string to_text(Duration time);
/// "512 B", "64 KiB", "1.5 MiB".
std::string to_text(Bytes size);
/// As a bandwidth: "12.5 GB/s".
std::string to_text(TimePerByte rate);

/// "1 rank", "1,024 ranks".
std::string counted(std::uint64_t number, std::string_view noun);
/// "1,048,576".
std::string with_commas(std::uint64_t number);
/// "12.3%"; "0.0%" of an empty whole.
std::string share(Duration part, Duration whole);
/// Ascending numbers with runs joined: "0-3,8".
std::string as_ranges(std::span<const std::int32_t> numbers);
/// The reverse. Nothing unless the text is such a list, of numbers below `limit`.
std::optional<std::vector<std::int32_t>> from_ranges(std::string_view text, std::int32_t limit);
/// Replaces control characters, so that text from a file cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace gapsim
