#pragma once

#include <bit>
#include <cstdint>

#include "sim/trace/format/call.hpp"
#include "sim/trace/format/encoding.hpp"

namespace gapsim {

static_assert(std::endian::native == std::endian::little, "headers are stored as they lie");

enum class BlockKind : std::uint8_t { calls, last_calls, note };

/// What a replay must know about a rank before it reaches the calls in question.
struct Features {
  static constexpr std::uint8_t synchronous_sends = 1;
  static constexpr std::uint8_t open_wildcards = 2;  ///< Receives with no recorded match.
  static constexpr std::uint8_t one_sided = 4;
};

/// Precedes two zstd frames: the body, and the measured times if there are any. Keeping the times
/// apart lets a prediction leave them unread.
struct BlockHeader {
  std::uint32_t check = 0;  ///< Of the rest of the header. The frames carry their own.
  Rank rank = 0;
  CallNumber first_call = 0;
  std::uint32_t calls = 0;
  std::uint32_t body_size = 0;
  std::uint32_t times_size = 0;
  BlockKind kind = BlockKind::calls;
  std::uint8_t features = 0;
  std::uint16_t reserved = 0;

  [[nodiscard]] std::uint32_t checksum() const;
  [[nodiscard]] std::uint64_t block_size() const {
    return sizeof(BlockHeader) + std::uint64_t{body_size} + times_size;
  }
};
static_assert(sizeof(BlockHeader) == 32);

/// A block lists each distinct call once; its records are indices into that list.
using CallIndex = std::uint16_t;
constexpr std::size_t max_block_records = 1U << 14U;
constexpr std::size_t max_frame_content = 1U << 28U;

void encode(const Call& call, Encoder& out);
/// Appends the call's values to `values`, which must have room: the call points into it.
void decode_call(Decoder& in, std::vector<std::int64_t>& values, Call& call);

std::uint8_t features_of(const Call& call);

/// Appends one checksummed zstd frame to `out` and returns its size.
std::uint32_t compress(ByteView content, ByteBuffer& out);
void decompress(ByteView frame, ByteBuffer& content);

}  // namespace gapsim
