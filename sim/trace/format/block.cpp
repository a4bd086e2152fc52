#include "sim/trace/format/block.hpp"

#include <zstd.h>

#include <array>
#include <memory>
#include <string>

namespace gapsim {
namespace {

/// Below this, building entropy tables would cost a reader more time than the bytes are worth.
constexpr std::size_t small_frame = 2048;

std::size_t checked(std::size_t zstd_result) {
  if (ZSTD_isError(zstd_result) != 0) {
    throw FormatError{std::string{"zstd reports: "} + ZSTD_getErrorName(zstd_result)};
  }
  return zstd_result;
}

}  // namespace

std::uint32_t BlockHeader::checksum() const {
  // FNV-1a over 32-bit words; any change within one word changes the result.
  const auto words = std::bit_cast<std::array<std::uint32_t, 8>>(*this);
  std::uint32_t hash = 2166136261U;
  for (const std::uint32_t word : std::span{words}.subspan(1)) {
    hash = (hash ^ word) * 16777619U;
  }
  return hash;
}

void encode(const Call& call, Encoder& out) {
  out.put(call.function);
  out.put(static_cast<std::uint8_t>(call.operation));
  out.put(static_cast<std::uint8_t>(call.flags));
  out.put_signed(call.peer);
  out.put_signed(call.tag);
  out.put(call.request);
  out.put(static_cast<std::uint64_t>(call.communicator));
  out.put(count(call.bytes));
  out.put(call.element_size);
  out.put(call.site);
  out.put(call.values.size());
  for (const std::int64_t value : call.values) {
    out.put_signed(value);
  }
}

[[gnu::flatten]] void decode_call(Decoder& in, std::vector<std::int64_t>& values, Call& call) {
  Decoder fields = in;  // A copy stays in registers.
  call.function = static_cast<std::uint16_t>(fields.take());
  call.operation = static_cast<Operation>(fields.take());
  call.flags = static_cast<Flag>(fields.take());
  call.peer = static_cast<Rank>(fields.take_signed());
  call.tag = static_cast<std::int32_t>(fields.take_signed());
  call.request = static_cast<RequestSlot>(fields.take());
  call.communicator = CommunicatorId{fields.take()};
  call.bytes = Bytes{fields.take()};
  call.element_size = fields.take();
  call.site = fields.take();
  const std::size_t length = fields.take_length();
  if (length > values.capacity() - values.size()) {
    throw FormatError{"a block holds more values than it declares"};
  }
  call.values = {values.data() + values.size(), length};
  for (std::size_t i = 0; i < length; ++i) {
    values.push_back(fields.take_signed());
  }
  in = fields;
}

std::uint8_t features_of(const Call& call) {
  bool open = false;
  if (call.operation == Operation::receive || call.operation == Operation::probe) {
    open = call.peer == any_rank || (call.tag == any_tag && call.peer != no_rank);
  } else if (call.operation == Operation::sendrecv && call.values.size() >= 2) {
    open = call.values[0] == any_rank || (call.values[1] == any_tag && call.values[0] != no_rank);
  }
  // A recorded wildcard that is still open here gets its match from a later note, or never had one.
  open = open && !has(call.flags, Flag::wildcard | Flag::cancelled);
  return (open ? Features::open_wildcards : 0) |
         (is_one_sided(call.operation) ? Features::one_sided : 0) |
         (has(call.flags, Flag::synchronous) ? Features::synchronous_sends : 0);
}

std::uint32_t compress(ByteView content, ByteBuffer& out) {
  // Never freed: a program may still call MPI from a handler that runs after destructors.
  thread_local ZSTD_CCtx* const context = ZSTD_createCCtx();
  if (context == nullptr) {
    throw std::bad_alloc{};
  }
  const int level = content.size() < small_frame ? -1 : 1;
  checked(ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1));
  const std::size_t start = out.size();
  out.resize(start + ZSTD_compressBound(content.size()));
  const std::size_t size = checked(ZSTD_compress2(context, out.data() + start, out.size() - start,
                                                  content.data(), content.size()));
  out.resize(start + size);
  return static_cast<std::uint32_t>(size);
}

void decompress(ByteView frame, ByteBuffer& content) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx};
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_frame_content) {
    throw FormatError{"a block is not a zstd frame of a sound size"};
  }
  content.resize(size);
  checked(ZSTD_decompressDCtx(context.get(), content.data(), size, frame.data(), frame.size()));
}

}  // namespace gapsim
