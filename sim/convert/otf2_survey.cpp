#include "sim/convert/otf2_survey.hpp"

#include <algorithm>

namespace gapsim::formats::otf2 {
namespace {

using Kind = Event::Kind;

struct Channel {
  std::vector<Survey::Message> sent;
  std::size_t received = 0;
};
/// By destination, source, communicator and tag.
using Channels = std::map<std::tuple<Rank, Rank, CommunicatorId, std::int32_t>, Channel>;

void count_message(Channels& channels, Rank rank, const Event& event) {
  if (event.peer == no_rank) {
    return;
  }
  if (event.kind == Kind::send || event.kind == Kind::isend) {
    channels[{event.peer, rank, event.comm->id, event.tag}].sent.push_back(
        {event.time, event.comm->stored_id, rank, event.tag, event.sent});
  } else if (event.kind == Kind::receive || event.kind == Kind::receive_done) {
    ++channels[{rank, event.peer, event.comm->id, event.tag}].received;
  }
}

bool synchronises(const Event& event, Rank ranks) {
  const Operation operation = operation_of(event.collective);
  return event.kind == Kind::collective_end && event.comm->size() == ranks &&
         (operation == Operation::barrier || operation == Operation::allreduce ||
          operation == Operation::allgather || operation == Operation::alltoall);
}

void list_unclaimed(const Channels& channels, Survey& survey) {
  const auto offset = [&](Rank rank) {
    return survey.clock_offsets.empty() ? 0ns : survey.clock_offsets[rank];
  };
  for (const auto& [key, channel] : channels) {
    const Rank destination = std::get<0>(key);
    for (std::size_t next = channel.received; next < channel.sent.size(); ++next) {
      Survey::Message& message = survey.unclaimed[destination].emplace_back(channel.sent[next]);
      message.sent += offset(message.source) - offset(destination);
    }
  }
  for (std::deque<Survey::Message>& messages : survey.unclaimed) {
    std::ranges::stable_sort(messages, {}, &Survey::Message::sent);
  }
}

}  // namespace

Survey::Survey(const std::filesystem::path& anchor) {
  Archive archive{anchor};
  const Rank ranks = archive.ranks();
  Channels channels;
  std::vector<Nanoseconds> first_meetings;
  for (Rank rank = 0; rank < ranks; ++rank) {
    CollectiveCounter counter;
    archive.read(rank, [&](const Event& event) {
      has_completions = has_completions || event.kind == Kind::receive_done;
      if (archive.definitions().eztrace) {
        count_message(channels, rank, event);
      }
      if (std::ssize(first_meetings) == rank && synchronises(event, ranks)) {
        first_meetings.push_back(event.time);
      }
      if (has_uneven_blocks(operation_of(event.collective)) && event.comm->remote == nullptr) {
        std::vector<Totals>& all = totals[counter.next(event)];
        all.resize(event.comm->size());
        all[event.comm->position_of(rank)] = {event.sent, event.received};
      }
    });
  }
  if (std::ssize(first_meetings) == ranks) {
    for (const Nanoseconds time : first_meetings) {
      clock_offsets.push_back(first_meetings.front() - time);
    }
  }
  unclaimed.resize(ranks);
  list_unclaimed(channels, *this);
}

}  // namespace gapsim::formats::otf2
