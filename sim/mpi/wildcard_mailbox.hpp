#pragma once

#include <list>

#include "sim/mpi/message.hpp"

namespace gapsim {

/// For a rank whose receives leave source or tag open: MPI's two lists, searched in order. A
/// wildcard takes the message that was sent first.
class WildcardMailbox {
 public:
  /// Removes the first fitting message that came from the other side.
  MessageId match(const Pool<Message>& messages, const Envelope& envelope, bool sending);
  void push_back(MessageId id, bool sending) { (sending ? sends_ : receives_).push_back(id); }
  /// Returns a probed message to its place among the sends.
  void put_back(const Pool<Message>& messages, MessageId id);

 private:
  std::list<MessageId> sends_;
  std::list<MessageId> receives_;
};

}  // namespace gapsim
