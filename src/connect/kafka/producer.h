#pragma once

#include <span>

#include "connect/kafka/client.h"

namespace tenon::connect::kafka {

/// Sends messages to a topic, in order within each partition, and counts those that arrive.
class Producer {
 public:
  Producer(const plan::Endpoint& topic, const Context& context);
  ~Producer();

  /// Copies them. It waits while too many are on their way, and throws once one has failed.
  void send(std::span<rd_kafka_message_t> messages);
  /// Waits until each message has arrived or failed, or the run is interrupted and they are slow.
  void settle();
  /// Throws unless all that was sent has arrived.
  void throw_if_undelivered() const;

  uint64_t delivered() const { return delivered_; }
  size_t largest_message() const { return client_.largest_message(); }

 private:
  uint64_t sent_ = 0;
  uint64_t delivered_ = 0;
  Error error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  Client client_;
};

}  // namespace tenon::connect::kafka
