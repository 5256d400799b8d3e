#pragma once

#include <deque>
#include <vector>

#include "connect/kafka/client.h"
#include "connect/kafka/messages.h"

namespace tenon::connect::kafka {

/// Where a partition's reading stands, and where the partition ended when that was asked.
struct Extent {
  int64_t next = 0;
  int64_t end = 0;
};

/// Reads every partition of a topic, and merges them by the messages' timestamps, so that while it catches up no
/// partition runs ahead of the others and makes their rows late.
class Fetcher {
 public:
  /// A byte is written to `wake` when messages arrive.
  Fetcher(const plan::Endpoint& topic, const Context& context, const std::vector<Extent>& extents, int wake);
  ~Fetcher();

  /// Adds about so many bytes of what has arrived, without waiting for more.
  void take(size_t bytes, Messages& messages);
  /// For each partition, the offset after the last message taken.
  std::vector<int64_t> offsets() const;
  uint64_t lag() const;
  /// Whether each partition has been read up to the end of its extent.
  bool has_caught_up() const;
  Client& client() { return client_; }

 private:
  struct Partition {
    int32_t number;
    Extent extent;
    Owned<rd_kafka_queue_t> queue;
    std::deque<Owned<rd_kafka_message_t>> arrived;
    bool is_at_end;
    bool was_full = false;
    /// Since when it has been behind with nothing to give.
    std::optional<Clock::time_point> starved_since;
  };

  bool has_message(Partition& partition);
  int64_t end_of(const Partition& partition) const;
  bool holds_others_back(Partition& partition);

  /// What may wait in the queue of each partition.
  size_t most_messages_;
  size_t most_bytes_;
  Client client_;
  std::deque<Partition> partitions_;
};

}  // namespace tenon::connect::kafka
