#include "sim/mpi/wildcard_mailbox.hpp"

#include <algorithm>

namespace gapsim {
namespace {

bool accepts(const Envelope& receive, const Envelope& send) {
  return receive.communicator == send.communicator &&
         (receive.source == any_rank || receive.source == send.source) &&
         (receive.tag == any_tag || receive.tag == send.tag);
}

}  // namespace

MessageId WildcardMailbox::match(const Pool<Message>& messages, const Envelope& envelope,
                                 bool sending) {
  std::list<MessageId>& others = sending ? receives_ : sends_;
  const auto found = std::ranges::find_if(others, [&](MessageId id) {
    const Envelope& other = messages[id].envelope;
    return sending ? accepts(other, envelope) : accepts(envelope, other);
  });
  if (found == others.end()) {
    return no_id;
  }
  const MessageId id = *found;
  others.erase(found);
  return id;
}

void WildcardMailbox::put_back(const Pool<Message>& messages, MessageId id) {
  const auto not_earlier = [&](MessageId other) {
    return messages[other].sent >= messages[id].sent;
  };
  sends_.insert(std::ranges::find_if(sends_, not_earlier), id);
}

}  // namespace gapsim
