#include "sim/trace/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "sim/base/text.hpp"
#include "sim/trace/manifest_reader.hpp"

namespace gapsim {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Serves many small reads of one file from one larger read.
class ReadAhead {
 public:
  ReadAhead(const BlockFiles& files, std::uint32_t file) : files_{files}, file_{file} {}

  /// Shorter than `size` only at the end of the file.
  ByteView view(std::uint64_t offset, std::uint64_t size, bool more_follows) {
    const std::uint64_t left = files_.size(file_) - offset;
    size = std::min(size, left);
    if (offset + size > start_ + buffer_.size()) {
      start_ = offset;
      buffer_.resize(std::min(left, std::max(size, more_follows ? count(64_KiB) : 0)));
      files_.read(file_, offset, buffer_);
    }
    return ByteView{buffer_}.subspan(offset - start_, size);
  }

 private:
  const BlockFiles& files_;
  std::uint32_t file_;
  std::uint64_t start_ = 0;
  ByteBuffer buffer_;
};

}  // namespace

Trace::Trace(std::filesystem::path directory) : directory_{std::move(directory)} {
  const std::vector<Manifest> worlds = read_manifests(directory_);
  launched_ranks_ = worlds.front().ranks;
  complete_ = std::ranges::all_of(worlds, &Manifest::complete);
  extents_.resize(static_cast<std::size_t>(worlds.back().first_rank) + worlds.back().ranks);
  communicators_.start(launched_ranks_, ranks());

  files_.find_in(directory_);
  for (std::uint32_t file = 0; file < files_.file_count(); ++file) {
    scan(file);
  }
  check_ranks();
  for (Rank rank = 0; rank < ranks(); ++rank) {
    recover(rank);
  }
  complete_ = std::ranges::all_of(extents_, &RankExtent::finished);
  for (auto& [rank, notes] : notes_) {
    std::ranges::stable_sort(notes.outcomes, {}, &Outcome::call);
    for (Neighbors& neighbors : notes.neighbors) {
      neighbors.communicator =
          communicators_.find(neighbors.communicator).value_or(CommunicatorId::self);
    }
  }
}

Trace::Trace(std::filesystem::path directory, std::filesystem::path original)
    : Trace{std::move(directory)} {
  directory_ = std::move(original);
}

void Trace::scan(std::uint32_t file) {
  ReadAhead reader{files_, file};
  ByteBuffer content;
  std::uint64_t offset = 0;
  try {
    for (bool small = true; offset < files_.size(file);) {
      // A killed job may have died in the middle of a write.
      const std::uint64_t left = files_.size(file) - offset;
      if (!complete_ && left < sizeof(BlockHeader)) {
        return;
      }
      const BlockHeader header = parse_header(reader.view(offset, sizeof(BlockHeader), small));
      if (header.block_size() > left) {
        if (!complete_) {
          return;
        }
        throw FormatError{"the file is cut short inside a block"};
      }
      add_block(file, offset, header);
      if (header.kind == BlockKind::note) {
        decompress(reader.view(offset + sizeof header, header.body_size, true), content);
        Decoder in{content};
        add_note(header.rank, decode_note(in));
      }
      offset += header.block_size();
      small = header.block_size() < count(4_KiB);
    }
  } catch (const FormatError& error) {
    throw files_.damage(file, offset, error.what());
  }
}

void Trace::recover(Rank rank) {
  const RankExtent extent = extents_[rank];
  // Only capture leaves journals, and it gives each rank a file of its own.
  if (extent.finished || !files_.has_journal(extent.file)) {
    return;
  }
  try {
    files_.recover(extent.file, extent.end, rank, extent.records);
  } catch (const FormatError& error) {
    throw files_.damage(extent.file, extent.end, error.what());
  }
  if (files_.size(extent.file) > extent.end) {
    ByteBuffer header(sizeof(BlockHeader));
    files_.read(extent.file, extent.end, header);
    add_block(extent.file, extent.end, parse_header(header));
  }
}

void Trace::add_block(std::uint32_t file, std::uint64_t offset, const BlockHeader& header) {
  if (header.rank < 0 || header.rank >= ranks()) {
    throw FormatError{fmt::format("it holds rank {}, but the manifest declares {}", header.rank,
                                  counted(ranks(), "rank"))};
  }
  RankExtent& extent = extents_[header.rank];
  if (!extent.present) {
    extent = {.begin = offset, .end = offset, .file = file, .present = true};
  }
  if (extent.file != file || extent.end != offset || extent.finished) {
    throw FormatError{fmt::format("rank {} stands in the trace twice", header.rank)};
  }
  if (header.first_call != extent.records) {
    throw FormatError{fmt::format("a block of rank {} is missing or repeated", header.rank)};
  }
  extent.end += header.block_size();
  extent.records += header.calls;
  extent.features |= header.features;
  features_ |= header.features;
  extent.finished = header.kind == BlockKind::last_calls;
  measured_ = measured_ || header.times_size != 0;
}

void Trace::add_note(Rank rank, Note note) {
  std::visit(
      Overloaded{
          [&](FunctionNames& functions) { function_names_ = std::move(functions.names); },
          [&](Property& property) { properties_.try_emplace(property.key, property.value); },
          [&](Communicator& communicator) { communicators_.define(std::move(communicator)); },
          [&](Host& host) { notes_[rank].host = std::move(host); },
          [&](ClockOffset& offset) { notes_[rank].clock_offsets.push_back(offset); },
          [&](Neighbors& neighbors) { notes_[rank].neighbors.push_back(std::move(neighbors)); },
          [&](Outcome& outcome) { notes_[rank].outcomes.push_back(outcome); },
          [&](Module& loaded) { notes_[rank].modules.push_back(std::move(loaded)); },
      },
      note);
}

void Trace::check_ranks() const {
  for (Rank rank = 0; rank < ranks(); ++rank) {
    const RankExtent& extent = extents_[rank];
    if (!extent.present) {
      const auto missing = std::ranges::count(extents_, false, &RankExtent::present);
      throw InputError{
          {(directory_ / block_file_name(rank)).string()},
          fmt::format("rank {} is missing: the trace holds {} of its {}", rank, ranks() - missing,
                      counted(ranks(), "rank")),
          "copy the whole trace; if each node wrote to its own disk, gather all their files"};
    }
    if (complete_ && !extent.finished) {
      throw files_.damage(extent.file, extent.end,
                          fmt::format("the file is cut short before the end of rank {}", rank));
    }
  }
}

bool Trace::counts_flops() const {
  const auto work = properties_.find(work_property);
  return work != properties_.end() && work->second == "flops";
}

CallNumber Trace::records() const {
  return std::transform_reduce(extents_.begin(), extents_.end(), CallNumber{0}, std::plus{},
                               [](const RankExtent& extent) { return extent.records; });
}

const RankNotes& Trace::notes(Rank rank) const {
  static const RankNotes none;
  const auto found = notes_.find(rank);
  return found == notes_.end() ? none : found->second;
}

std::vector<std::int32_t> Trace::recorded_nodes() const {
  std::unordered_map<std::string_view, std::int32_t> numbers;
  std::vector<std::int32_t> nodes;
  for (Rank rank = 0; rank < ranks(); ++rank) {
    const std::string& host = notes(rank).host.name;
    if (host.empty()) {
      return {};
    }
    nodes.push_back(
        numbers.try_emplace(host, static_cast<std::int32_t>(numbers.size())).first->second);
  }
  return nodes;
}

}  // namespace gapsim
