#include "sim/convert/otf2_library.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "sim/base/text.hpp"

namespace gapsim::formats::otf2 {
namespace {

/// The library reports a failure at each level of its calls. The first says the most.
thread_local std::string first_report;

OTF2_ErrorCode keep_report(void* /*data*/, const char* /*file*/, std::uint64_t /*line*/,
                           const char* /*function*/, OTF2_ErrorCode code, const char* format,
                           va_list arguments) {
  if (first_report.empty() && code > OTF2_SUCCESS) {
    std::array<char, 512> detail{};
    if (format != nullptr) {
      std::vsnprintf(detail.data(), detail.size(), format, arguments);
    }
    first_report = fmt::format("{} ({})", OTF2_Error_GetDescription(code), detail.data());
  }
  return code;
}

}  // namespace

Checker::Checker(std::string file, std::string failure, std::string fix)
    : file_{std::move(file)}, failure_{std::move(failure)}, fix_{std::move(fix)} {
  OTF2_Error_RegisterCallback(keep_report, nullptr);
  forget_reported();
}

void Checker::operator()(OTF2_ErrorCode code) const {
  if (code != OTF2_SUCCESS) {
    fail(first_report.empty() ? OTF2_Error_GetDescription(code) : first_report);
  }
}

void Checker::check_reported() const {
  if (!first_report.empty()) {
    fail(first_report);
  }
}

void Checker::forget_reported() { first_report.clear(); }

void Checker::fail(std::string_view cause) const {
  throw InputError{{file_}, failure_ + ": " + printable(cause), fix_};
}

}  // namespace gapsim::formats::otf2
