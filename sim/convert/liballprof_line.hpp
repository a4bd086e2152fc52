#pragma once

#include <functional>

#include "sim/base/error.hpp"
#include "sim/base/units.hpp"
#include "sim/convert/text_input.hpp"

namespace gapsim::formats::liballprof {

/// A communicator as one rank logs it.
struct Handle {
  std::int64_t value = 0;
  Rank position = 0;
  Rank size = 0;
};

/// "MPI_Send:START:ARGUMENT:...:END", with the arguments in the order of MPI's C binding.
class Line {
 public:
  /// Calls `on_call` with this set to each call of the file in turn, and `on_comment` with the
  /// rest.
  void read(const std::filesystem::path& file, const std::function<void()>& on_call,
            const std::function<void(std::string_view)>& on_comment = {});

  [[nodiscard]] std::size_t number() const { return where_.line; }
  [[nodiscard]] std::string_view function() const { return fields_.front(); }
  /// In microseconds.
  [[nodiscard]] double start() const { return real(field(1)); }
  [[nodiscard]] double end() const { return real(fields_.back()); }

  // Arguments count from 0. A list of counts takes two places: its address, and then its items.
  [[nodiscard]] std::int64_t integer(std::size_t at) const { return whole(argument(at)); }
  [[nodiscard]] Handle communicator(std::size_t at) const;
  [[nodiscard]] std::uint64_t element_size(std::size_t at) const;
  [[nodiscard]] Bytes bytes(std::size_t count_at, std::size_t type_at) const;
  [[nodiscard]] std::vector<std::int64_t> blocks(std::size_t list_at, std::size_t type_at,
                                                 Rank members) const;
  [[nodiscard]] std::size_t arguments() const { return fields_.size() - 3; }

  [[nodiscard]] double real(std::string_view text) const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[nodiscard]] std::string_view field(std::size_t index) const;
  [[nodiscard]] std::string_view argument(std::size_t at) const { return field(at + 2); }
  [[nodiscard]] std::int64_t whole(std::string_view text) const;
  [[nodiscard]] Bytes product(std::int64_t elements, std::uint64_t each) const;

  Location where_;
  std::vector<std::string_view> fields_;
};

}  // namespace gapsim::formats::liballprof
