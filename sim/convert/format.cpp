#include "sim/convert/format.hpp"

#include "sim/base/text.hpp"

namespace gapsim::formats {

void Remarks::count_call(std::string_view text) {
  const auto found = calls_.find(text);
  ++(found != calls_.end() ? found : calls_.emplace(text, 0).first)->second;
}

std::vector<std::string> Remarks::lines() const {
  std::vector<std::string> all = said_;
  for (const auto& [text, number] : calls_) {
    all.push_back(counted(number, "call") + ": " + text);
  }
  return all;
}

}  // namespace gapsim::formats
