#include "sim/trace/format/notes.hpp"

#include <tuple>
#include <utility>

namespace gapsim {
namespace {

// The stored fields of each note, in order. Both directions walk these.
auto fields(FunctionNames& note) { return std::tie(note.names); }
auto fields(Property& note) { return std::tie(note.key, note.value); }
auto fields(Host& note) { return std::tie(note.name, note.cpus); }
auto fields(ClockOffset& note) { return std::tie(note.local, note.offset, note.error); }
auto fields(Communicator& note) {
  return std::tie(note.id, note.members, note.remote_members, note.dimensions, note.periodic);
}
auto fields(Neighbors& note) {
  return std::tie(note.communicator, note.sources, note.destinations);
}
auto fields(Outcome& note) {
  return std::tie(note.call, note.peer, note.tag, note.bytes, note.cancelled);
}
auto fields(Module& note) { return std::tie(note.path, note.base, note.begin, note.end); }

template <class Field>
void put(Encoder& out, const Field& field) {
  if constexpr (requires { field.size(); }) {
    out.put(field.size());
    for (const auto& item : field) {
      put(out, item);
    }
  } else if constexpr (std::is_same_v<Field, Nanoseconds>) {
    out.put_signed(field.count());
  } else if constexpr (std::is_same_v<Field, char>) {
    out.put(static_cast<unsigned char>(field));
  } else {
    out.put_signed(static_cast<std::int64_t>(field));
  }
}

template <class Field>
void take(Decoder& in, Field& field) {
  if constexpr (requires { field.size(); }) {
    field.resize(in.take_length());
    for (auto& item : field) {
      take(in, item);
    }
  } else if constexpr (std::is_same_v<Field, char>) {
    field = static_cast<char>(in.take());
  } else {
    field = static_cast<Field>(in.take_signed());
  }
}

template <std::size_t Index = 0>
Note empty_note(std::uint64_t kind) {
  if constexpr (Index < std::variant_size_v<Note>) {
    return kind == Index ? Note{std::in_place_index<Index>} : empty_note<Index + 1>(kind);
  } else {
    throw FormatError{"a note is of an unknown kind"};
  }
}

template <class Visit>
void for_each_field(Note& note, Visit visit) {
  std::visit(
      [&](auto& typed) { std::apply([&](auto&... field) { (visit(field), ...); }, fields(typed)); },
      note);
}

}  // namespace

Call Outcome::applied_to(Call posted) const {
  if (cancelled) {
    posted.flags = posted.flags | Flag::cancelled;
  } else {
    posted.peer = peer;
    posted.tag = tag;
    posted.bytes = bytes;
  }
  return posted;
}

void encode(const Note& note, Encoder& out) {
  out.put(note.index());
  Note copy = note;
  for_each_field(copy, [&](const auto& field) { put(out, field); });
}

Note decode_note(Decoder& in) {
  Note note = empty_note(in.take());
  for_each_field(note, [&](auto& field) { take(in, field); });
  return note;
}

}  // namespace gapsim
