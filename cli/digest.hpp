#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "validation/report/digest.hpp"

namespace gapsim::cli {

using report::Digest;

Option report_option(std::string& file);
Option jobs_option(std::optional<int>& jobs);
/// Zero for all cores. Throws InputError.
int thread_count(std::optional<int> jobs);

/// Prints the object if `json`, or else the digest, and writes its page if a file is named.
void present(const Digest& digest, const Json& object, bool json, const std::string& report_file);

/// "12.3%" of 0.123.
std::string percent(double share);
/// "+12.3%" for a time that much longer than before.
std::string change(double after, double before);
/// "1.234 kJ".
std::string joules_text(double joules);

}  // namespace gapsim::cli
