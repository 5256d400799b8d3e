#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "connect/connector.h"
#include "connect/kafka/library.h"

namespace tenon::connect::kafka {

using Clock = std::chrono::steady_clock;
using Error = rd_kafka_resp_err_t;

/// A producer or consumer of one topic. One thread uses it at a time.
class Client {
 public:
  /// `defaults` are librdkafka's properties.
  Client(rd_kafka_type_t type, const plan::Endpoint& endpoint, const Context& context, TextPairs defaults);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  rd_kafka_t* get() const { return client_.get(); }
  rd_kafka_topic_t* topic() const { return topic_.get(); }
  const std::string& topic_name() const { return topic_name_; }
  size_t largest_message() const { return largest_message_; }

  /// Repeats a request, which gets the milliseconds that it may take, until the connection's timeout. `doing` is for
  /// the message: "look up".
  void ask(std::string_view doing, const std::function<Error(int)>& request);
  int count_partitions();
  /// Takes in errors and reports of delivery. It throws if a login or certificate was refused.
  void poll(int milliseconds);
  /// Whether no broker could be reached at some time since the last call.
  bool was_cut_off() { return std::exchange(was_cut_off_, false); }
  bool is_interrupted() const { return context_.interrupted && *context_.interrupted; }
  Failure failure(std::string_view doing, Error error, std::string_view reason = {}) const;

  std::function<void(Error)> on_delivery;

 private:
  Owned<rd_kafka_conf_t> configure(TextPairs defaults);
  void note_error(Error error, std::string_view reason);

  std::shared_ptr<const plan::Connection> connection_;
  const Context& context_;
  std::string topic_name_;
  size_t largest_message_ = 0;
  std::string last_reason_;
  Error refusal_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  bool was_cut_off_ = false;
  Owned<rd_kafka_t> client_;
  Owned<rd_kafka_topic_t> topic_;
};

}  // namespace tenon::connect::kafka
