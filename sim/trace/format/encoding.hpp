#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace gapsim {

using ByteBuffer = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Stored bytes that break the format. The reader adds the file and the fix.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::size_t max_varint_size = 10;

/// LEB128. Returns the end of what it wrote.
inline std::uint8_t* put_varint(std::uint8_t* out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) {
    *out++ = static_cast<std::uint8_t>(value | 0x80U);
  }
  *out++ = static_cast<std::uint8_t>(value);
  return out;
}

/// The caller knows that a number ends within the buffer.
inline std::uint64_t take_varint(const std::uint8_t*& in) {
  std::uint64_t byte = *in++;
  std::uint64_t value = byte & 0x7fU;
  for (unsigned shift = 7; byte >= 0x80; shift += 7) {
    byte = *in++;
    value |= (byte & 0x7fU) << (shift & 63U);
  }
  return value;
}

/// Appends numbers to a buffer that keeps its room from one use to the next.
class Encoder {
 public:
  void put(std::uint64_t value) {
    size_ = static_cast<std::size_t>(put_varint(room(max_varint_size), value) - buffer_.data());
  }
  /// Zigzag, so that small negative numbers stay short.
  void put_signed(std::int64_t value) {
    put((static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63));
  }
  /// Adds `size` bytes for the caller to fill.
  std::uint8_t* extend(std::size_t size) {
    std::uint8_t* start = room(size);
    size_ += size;
    return start;
  }
  void clear() { size_ = 0; }
  [[nodiscard]] ByteView bytes() const { return {buffer_.data(), size_}; }

 private:
  std::uint8_t* room(std::size_t size) {
    if (size_ + size > buffer_.size()) {
      buffer_.resize(2 * (size_ + size));
    }
    return buffer_.data() + size_;
  }

  ByteBuffer buffer_;
  std::size_t size_ = 0;
};

/// Reads what an Encoder wrote, never past the end.
class Decoder {
 public:
  explicit Decoder(ByteView bytes) : next_{bytes.data()}, end_{bytes.data() + bytes.size()} {
    if (!bytes.empty() && bytes.back() >= 0x80) {
      throw FormatError{"a block ends inside a number"};
    }
  }

  std::uint64_t take() {
    require(1);
    return take_varint(next_);
  }
  std::int64_t take_signed() {
    const std::uint64_t value = take();
    return static_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
  }
  /// The length of a list whose items take a byte or more each.
  std::size_t take_length() {
    const std::uint64_t length = take();
    require(length);
    return length;
  }
  ByteView take_bytes(std::size_t size) {
    require(size);
    next_ += size;
    return {next_ - size, size};
  }
  [[nodiscard]] ByteView rest() const { return {next_, end_}; }

 private:
  void require(std::uint64_t size) const {
    if (size > rest().size()) {
      throw FormatError{"a block is shorter than its contents"};
    }
  }

  const std::uint8_t* next_;
  const std::uint8_t* end_;
};

}  // namespace gapsim
