#pragma once

#include <charconv>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace gapsim::formats {

/// A text file of any size, less any UTF-8 byte-order mark. It holds no descriptor.
class MappedText {
 public:
  explicit MappedText(const std::filesystem::path& file);
  MappedText(const MappedText&) = delete;
  MappedText& operator=(const MappedText&) = delete;
  ~MappedText();

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
  std::string_view text_;
};

/// Removes the first line from `text` and returns it without blanks at either end.
std::string_view take_line(std::string_view& text);
/// Removes the first blank-separated word from `text` and returns it; empty if there is none.
std::string_view take_word(std::string_view& text);
/// Nothing unless the whole word is such a number.
template <class Number>
std::optional<Number> number_from(std::string_view word) {
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional{value}
                                                                  : std::nullopt;
}
/// The start of a file, by which a format is recognised; empty for anything but a regular file.
std::string head_of(const std::filesystem::path& file);
/// In quotes, cut short and made safe to show in a message.
std::string quote(std::string_view word);

}  // namespace gapsim::formats
