#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/fit/samples.hpp"

namespace gapsim::fit {

/// One line of a table of timings. Its accessors throw InputError.
class Row {
 public:
  /// `separators` is "," for CSV; blanks around a field do not count.
  Row(std::string_view line, std::string_view separators, const Location& where);

  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  [[nodiscard]] std::string_view text(std::size_t column) const { return fields_[column]; }
  /// Finite, and not negative.
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] std::int64_t bytes(std::size_t column) const;
  [[nodiscard]] int count(std::size_t column) const;
  /// `unit` is the column's, in seconds.
  [[nodiscard]] double seconds(std::size_t column, double unit = 1) const;
  /// `layout` names the columns in the message.
  void require(std::size_t columns, std::string_view layout) const;

 private:
  [[nodiscard]] double bounded(std::size_t column, double least, double most) const;

  std::vector<std::string_view> fields_;
  const Location& where_;
};

/// Visits the lines that are not blank, without their surrounding blanks.
void for_each_line(std::string_view text, const std::string& source,
                   const std::function<void(std::string_view line, const Location& where)>& visit);

SampleSet parse_own_samples(std::string_view text, const std::string& source);
SampleSet parse_netgauge(std::string_view text, const std::string& source, Scope scope);
SampleSet read_simgrid_calibration(const std::filesystem::path& directory, Scope scope);

}  // namespace gapsim::fit
