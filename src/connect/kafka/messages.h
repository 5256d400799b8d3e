#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "connect/kafka/library.h"
#include "connect/kafka/message_format.h"

namespace tenon::connect::kafka {

/// Messages that were taken from a topic together, as one text for their format to read.
class Messages {
 public:
  struct Place {
    int64_t line;  ///< Of the text, from 1.
    int64_t offset;
    int32_t partition;
    uint32_t key_begin = 0;
    int32_t key_size = -1;
  };
  /// A message that is no record. The text has a stand-in for it.
  struct Unreadable {
    Fault fault;
    std::string record;
  };

  explicit Messages(const MessageFormat& format) : format_(format) {}

  void add(const rd_kafka_message_t& message);
  bool empty() const { return places.empty() && tombstones == 0; }
  size_t size() const { return text.size() + keys.size() + (places.size() + tombstones) * sizeof(Place); }
  /// The message that holds the line, looked for from `places[from]` on.
  size_t index_at(int64_t line, size_t from = 0) const;

  Buffer text;
  Buffer keys;
  std::vector<Place> places;
  /// By their index in `places`.
  std::map<size_t, Unreadable> unreadable;
  size_t tombstones = 0;

 private:
  const MessageFormat& format_;
  int64_t next_line_ = 1;
};

/// Decodes each lot that `next` gives, in parallel blocks, until it gives null. It may be fetched from again after
/// that.
std::unique_ptr<formats::Reader> read_messages(const plan::Endpoint& topic, const MessageFormat& format,
                                               const Usage& usage, size_t block_size,
                                               std::function<std::unique_ptr<Messages>()> next);

}  // namespace tenon::connect::kafka
