#pragma once

#include <string>

#include "formats/reader.h"

namespace tenon::connect {

/// A source that never ends, read in rounds. Within a round it is an ordinary reader, whose `fetch` gives false when
/// the round's records are used up. All other calls come between rounds, from one thread.
class Feed : public formats::Reader {
 public:
  /// Takes about this many bytes for the next round, without waiting. False if there is nothing new.
  virtual bool begin_round(size_t bytes) = 0;
  /// All that the round gave has passed through the flows.
  virtual void end_round() = 0;
  /// Becomes readable when there may be more. `begin_round` empties it, and is also called a few times a second.
  virtual int descriptor() const = 0;

  /// For `Connector::open_feed` to go on after the last round.
  virtual std::string position() const = 0;
  /// The output up to `position` is safe.
  virtual void confirm() {}
  /// How much is still to be read: bytes of a file, or records of a topic.
  virtual uint64_t lag() const = 0;
};

}  // namespace tenon::connect
