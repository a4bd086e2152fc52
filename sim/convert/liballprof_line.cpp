#include "sim/convert/liballprof_line.hpp"

#include <fmt/core.h>

#include <cmath>

#include "sim/trace/format/call.hpp"

namespace gapsim::formats::liballprof {
namespace {

std::string_view take_item(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

}  // namespace

void Line::read(const std::filesystem::path& file, const std::function<void()>& on_call,
                const std::function<void(std::string_view)>& on_comment) {
  const MappedText mapped{file};
  where_ = {file.string(), 0};
  for (std::string_view text = mapped.text(); !text.empty();) {
    std::string_view line = take_line(text);
    ++where_.line;
    if (line.empty() || line.starts_with('#')) {
      if (on_comment) {
        on_comment(line);
      }
      continue;
    }
    if (!line.starts_with("MPI_")) {
      fail(quote(line) + " is no MPI call");
    }
    for (fields_.clear(); !line.empty();) {
      fields_.push_back(take_item(line, ':'));
    }
    if (fields_.size() < 3) {
      fail("the call lacks its times");
    }
    on_call();
  }
}

Handle Line::communicator(std::size_t at) const {
  std::string_view items = argument(at);
  // C's handles are printed unsigned, and Fortran's signed.
  const std::string_view handle = take_item(items, ',');
  const std::optional<std::uint64_t> from_c = number_from<std::uint64_t>(handle);
  const std::int64_t value = from_c ? static_cast<std::int64_t>(*from_c) : whole(handle);
  const std::int64_t position = whole(take_item(items, ','));
  const std::int64_t size = whole(items);
  if (position < 0 || position >= size || size > max_ranks) {
    fail(fmt::format("a communicator cannot have rank {} of {}", position, size));
  }
  return {value, static_cast<Rank>(position), static_cast<Rank>(size)};
}

std::uint64_t Line::element_size(std::size_t at) const {
  std::string_view items = argument(at);
  take_item(items, ',');
  return count(product(whole(take_item(items, ',')), 1));
}

Bytes Line::bytes(std::size_t count_at, std::size_t type_at) const {
  return product(integer(count_at), element_size(type_at));
}

std::vector<std::int64_t> Line::blocks(std::size_t list_at, std::size_t type_at,
                                       Rank members) const {
  const std::uint64_t each = element_size(type_at);
  std::vector<std::int64_t> sizes;
  for (std::string_view items = argument(list_at); !items.empty();) {
    sizes.push_back(static_cast<std::int64_t>(product(whole(take_item(items, ',')), each)));
  }
  if (std::ssize(sizes) != members) {
    fail(fmt::format("{} counts are given for {} ranks", sizes.size(), members));
  }
  return sizes;
}

double Line::real(std::string_view text) const {
  const std::optional<double> value = number_from<double>(text);
  // Microseconds since 1970 stay below this until 2096, and as nanoseconds they fit 62 bits.
  if (!value || !(std::abs(*value) < 4e15)) {
    fail(quote(text) + " is not a time");
  }
  return *value;
}

void Line::fail(std::string_view cause) const {
  throw InputError{where_, cause, "copy the file again, as liballprof wrote it"};
}

std::string_view Line::field(std::size_t index) const {
  if (index + 1 >= fields_.size()) {
    fail(quote(function()) + " has too few arguments");
  }
  return fields_[index];
}

std::int64_t Line::whole(std::string_view text) const {
  const std::optional<std::int64_t> value = number_from<std::int64_t>(text);
  if (!value) {
    fail(quote(text) + " is not a whole number");
  }
  return *value;
}

Bytes Line::product(std::int64_t elements, std::uint64_t each) const {
  if (elements < 0 || static_cast<std::uint64_t>(elements) >
                          count(max_message_size) / std::max<std::uint64_t>(each, 1)) {
    fail(fmt::format("{} elements of {} bytes cannot be a message", elements, each));
  }
  return Bytes{each} * static_cast<std::uint64_t>(elements);
}

}  // namespace gapsim::formats::liballprof
