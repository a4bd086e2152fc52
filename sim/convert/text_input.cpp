#include "sim/convert/text_input.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/base/text.hpp"

namespace gapsim::formats {
namespace {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
}

}  // namespace

MappedText::MappedText(const std::filesystem::path& file) {
  if (std::filesystem::is_other(file)) {
    throw InputError{{file.string()},
                     "a trace is read twice, so it cannot come from a pipe or a device",
                     "save it to a file first"};
  }
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) {
    size_ = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
    start_ = size_ == 0 ? nullptr : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
  }
  if (descriptor < 0 || start_ == MAP_FAILED) {
    throw InputError{
        {file.string()}, "cannot read: " + system_reason(), "check the path and its permissions"};
  }
  text_ = without_byte_order_mark({static_cast<const char*>(start_), size_});
}

MappedText::~MappedText() {
  if (start_ != nullptr) {
    munmap(start_, size_);
  }
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  skip_blanks(line);
  while (!line.empty() && is_blank(line.back())) {
    line.remove_suffix(1);
  }
  return line;
}

std::string_view take_word(std::string_view& text) {
  skip_blanks(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) {
    ++length;
  }
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::string head_of(const std::filesystem::path& file) {
  return std::filesystem::is_regular_file(file)
             ? std::string{MappedText{file}.text().substr(0, 4096)}
             : "";
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 120;
  return "'" + printable(word.substr(0, longest)) + (word.size() > longest ? "...'" : "'");
}

}  // namespace gapsim::formats
