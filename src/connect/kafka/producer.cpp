#include "connect/kafka/producer.h"

#include <fmt/format.h>
#include <algorithm>

#include "connect/kafka/codes.h"
#include "connect/kafka/properties.h"

namespace tenon::connect::kafka {
namespace {

using namespace std::chrono_literals;

TextPairs sending_properties(const plan::Connection& connection) {
  return {{"enable.idempotence", "true"},
          {"partitioner", "murmur2_random"},  // As Java's producer places keys.
          {"compression.type", "lz4"},
          {"queue.buffering.max.kbytes", "32768"},
          {"message.timeout.ms", std::to_string(timeout_of(connection).count())}};
}

}  // namespace

Producer::Producer(const plan::Endpoint& topic, const Context& context)
    : client_(RD_KAFKA_PRODUCER, topic, context, sending_properties(*topic.connection)) {
  client_.on_delivery = [this](Error error) {
    delivered_ += !error;
    if (!error_) error_ = error;
  };
  client_.count_partitions();
}

Producer::~Producer() {
  library().rd_kafka_purge(client_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  library().rd_kafka_poll(client_.get(), 0);
}

void Producer::send(std::span<rd_kafka_message_t> messages) {
  for (int wait = 0; !messages.empty(); wait = 10) {
    client_.poll(wait);
    if (error_) throw_if_undelivered();
    // Once the queue is full, it refuses all the rest, so those that it took are at the front.
    sent_ += library().rd_kafka_produce_batch(client_.topic(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                                              messages.data(), static_cast<int>(messages.size()));
    const auto refused = std::ranges::find_if(messages, &rd_kafka_message_t::err);
    if (refused != messages.end() && refused->err != RD_KAFKA_RESP_ERR__QUEUE_FULL && !error_) error_ = refused->err;
    messages = {refused, messages.end()};
  }
}

void Producer::settle() {
  const Clock::time_point start = Clock::now();
  while (library().rd_kafka_flush(client_.get(), 100)) {
    if (client_.is_interrupted() && Clock::now() - start > 3s) return;
    // What follows a failure is not worth waiting for, but what is on the wire is still counted.
    if (error_) library().rd_kafka_purge(client_.get(), RD_KAFKA_PURGE_F_QUEUE);
  }
}

void Producer::throw_if_undelivered() const {
  if (!error_ && delivered_ == sent_) return;
  Failure failure = client_.failure("write to", error_ ? error_ : RD_KAFKA_RESP_ERR__MSG_TIMED_OUT);
  failure.code = codes::not_delivered;
  throw failure;
}

}  // namespace tenon::connect::kafka
