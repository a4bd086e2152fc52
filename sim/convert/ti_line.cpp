#include "sim/convert/ti_line.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "sim/convert/text_input.hpp"

namespace gapsim::formats::ti {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view word) {
  word.remove_prefix(word.starts_with('+') ? 1 : 0);
  Number value{};
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional{value} : std::nullopt;
}

constexpr int derived_type = -1;

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view word) {
  return parse<std::int64_t>(word);
}

std::optional<std::uint64_t> type_size(std::int64_t code) {
  // As SMPI has them on x86-64, ten codes a row.
  static constexpr std::array<std::uint8_t, 60> sizes{8,  4,  1,  2,  8,  4, 1,  8,  1, 1,   //
                                                      2,  4,  8,  8,  16, 4, 1,  1,  2, 4,   //
                                                      8,  1,  2,  4,  8,  8, 16, 32, 8, 8,   //
                                                      8,  16, 16, 8,  8,  8, 16, 16, 4, 4,   //
                                                      8,  16, 8,  16, 16, 4, 2,  4,  8, 16,  //
                                                      32, 1,  8,  16, 32, 0, 0,  1,  8, 8};
  return code >= 0 && code < std::ssize(sizes) ? std::optional<std::uint64_t>{sizes[code]}
                                               : std::nullopt;
}

void Line::load(std::string_view text, const std::string& file, std::size_t number) {
  file_ = &file;
  number_ = number;
  action_ = take_word(text);
  words_.clear();
  for (auto word = take_word(text); !word.empty() && word[0] != '#'; word = take_word(text)) {
    words_.push_back(word);
  }
}

void Line::insert(std::size_t at, std::string_view word) {
  words_.insert(words_.begin() + static_cast<std::ptrdiff_t>(at), word);
}

void Line::expect(std::size_t least, std::size_t most, std::string_view usage) const {
  if (size() < least || size() > most) {
    fail(fmt::format("'{}' takes {}{} arguments, not {}", action_, least,
                     most > least ? fmt::format(" to {}", most) : "", size()),
         fmt::format("write 'RANK {}{}{}'", action_, usage.empty() ? "" : " ", usage));
  }
}

void Line::fail(std::string_view cause, std::string_view fix) const {
  throw InputError{{*file_, number_}, cause, fix};
}

double Line::number(std::size_t at) const {
  if (const std::optional<std::int64_t> whole = whole_number(words_[at])) {
    return static_cast<double>(*whole);
  }
  const std::optional<double> value = parse<double>(words_[at]);
  if (!value || !std::isfinite(*value)) {
    fail(quote(words_[at]) + " is not a number",
         "write it as in 1500, 0.25 or 1.5e6, with no comma and no unit");
  }
  return *value;
}

double Line::amount(std::size_t at, double most) const {
  const double value = number(at);
  if (value < 0 || value > most) {
    fail(quote(words_[at]) + " is out of range", fmt::format("give 0 to {:g}", most));
  }
  return value;
}

std::int32_t Line::integer(std::size_t at) const {
  const double value = number(at);
  if (value != std::trunc(value) || std::abs(value) > INT32_MAX) {
    fail(quote(words_[at]) + " is not a 32-bit integer", "check the order of the arguments");
  }
  return static_cast<std::int32_t>(value);
}

Rank Line::rank(std::size_t at) const {
  const std::int32_t value = integer(at);
  if (value < 0 || value >= ranks_) {
    fail(fmt::format("'{}' names rank {}, but the trace has ranks 0 to {}", action_, value,
                     ranks_ - 1),
         "check the arguments, and convert the index or directory that has every rank's file");
  }
  return value;
}

Rank Line::destination(std::size_t at) const {
  return integer(at) == smpi_proc_null ? no_rank : rank(at);
}

Rank Line::source(std::size_t at) const {
  const std::int32_t value = integer(at);
  // SimGrid's tracer turns MPI_ANY_SOURCE into MPI_UNDEFINED.
  const bool any =
      value == smpi_any_source || value == smpi_undefined || value == smpi_any_source_in_wait;
  return any ? any_rank : destination(at);
}

std::int32_t Line::tag(std::size_t at, bool may_be_any) const {
  const std::int32_t value = integer(at);
  if (may_be_any && value == smpi_any_tag) {
    return any_tag;
  }
  if (value < 0) {
    fail(fmt::format("the tag {} is negative", value),
         fmt::format("give 0 or more; a receive of any tag has {}", smpi_any_tag));
  }
  return value;
}

std::optional<std::uint64_t> Line::element_size(std::size_t at) const {
  const std::int32_t code = at < size() ? integer(at) : default_type_;
  const std::optional<std::uint64_t> size = type_size(code);
  if (!size && code != derived_type) {
    fail(fmt::format("{} is not one of SMPI's datatypes", code),
         "give a code from 0 to 59, such as 0 for double, 1 for int or 6 for byte");
  }
  return size;
}

Bytes Line::bytes(std::size_t count_at, std::size_t type_at) const {
  const std::optional<std::uint64_t> element = element_size(type_at);
  const std::uint64_t most =
      count(max_message_size) / std::max<std::uint64_t>(element.value_or(1), 1);
  const double elements = amount(count_at, static_cast<double>(most));
  if (elements != std::trunc(elements)) {
    fail(fmt::format("the count {} is not whole", quote(words_[count_at])),
         "give the number of elements, with no separator of thousands");
  }
  if (!element && elements > 0) {
    fail("the datatype is -1: SimGrid does not record the size of a derived type",
         "give the count in bytes with type 6, or record the program with 'gapsim capture'");
  }
  return Bytes{static_cast<std::uint64_t>(elements) * element.value_or(0)};
}

}  // namespace gapsim::formats::ti
