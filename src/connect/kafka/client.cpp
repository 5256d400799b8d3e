#include "connect/kafka/client.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"
#include "connect/kafka/codes.h"
#include "connect/kafka/properties.h"

namespace tenon::connect::kafka {
namespace {

using namespace std::chrono_literals;

constexpr Error passing_errors[] = {RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN,
                                    RD_KAFKA_RESP_ERR__FATAL,
                                    RD_KAFKA_RESP_ERR__MSG_TIMED_OUT,
                                    RD_KAFKA_RESP_ERR__RESOLVE,
                                    RD_KAFKA_RESP_ERR__TIMED_OUT,
                                    RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE,
                                    RD_KAFKA_RESP_ERR__TRANSPORT,
                                    RD_KAFKA_RESP_ERR__WAIT_COORD,
                                    RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET,
                                    RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION,
                                    RD_KAFKA_RESP_ERR_BROKER_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS,
                                    RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR,
                                    RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION,
                                    RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                    RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,
                                    RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND,
                                    RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,
                                    RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE,
                                    RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT};

bool may_pass(Error error) { return std::ranges::count(passing_errors, error) > 0; }

}  // namespace

Client::Client(rd_kafka_type_t type, const plan::Endpoint& endpoint, const Context& context, TextPairs defaults)
    : connection_(endpoint.connection), context_(context), topic_name_(endpoint.subject) {
  Owned<rd_kafka_conf_t> settings = configure(std::move(defaults));
  char reason[512] = "";
  client_.reset(library().rd_kafka_new(type, settings.get(), reason, sizeof reason));
  if (!client_) throw failure("connect to", RD_KAFKA_RESP_ERR__INVALID_ARG, reason);
  std::ignore = settings.release();  // The client owns them now.
  topic_.reset(library().rd_kafka_topic_new(get(), topic_name_.c_str(), nullptr));
  if (!topic_) throw failure("open", library().rd_kafka_last_error());
}

Owned<rd_kafka_conf_t> Client::configure(TextPairs defaults) {
  const Library& kafka = library();
  Owned<rd_kafka_conf_t> settings(kafka.rd_kafka_conf_new());
  for (const auto& [name, value] : properties_of(*connection_, std::move(defaults))) {
    // librdkafka's own message would show the value.
    const auto result = kafka.rd_kafka_conf_set(settings.get(), name.c_str(), value.c_str(), nullptr, 0);
    if (result == RD_KAFKA_CONF_UNKNOWN) throw usage_error(fmt::format("librdkafka has no setting `{}`", name));
    if (result != RD_KAFKA_CONF_OK) throw usage_error(fmt::format("the setting `{}` cannot take that value", name));
  }
  char digits[32] = "";
  size_t size = sizeof digits;
  kafka.rd_kafka_conf_get(settings.get(), "message.max.bytes", digits, &size);
  largest_message_ = std::stoul(digits);
  kafka.rd_kafka_conf_set_opaque(settings.get(), this);
  kafka.rd_kafka_conf_set_log_cb(settings.get(), nullptr);
  kafka.rd_kafka_conf_set_error_cb(settings.get(), [](rd_kafka_t*, int error, const char* reason, void* self) {
    static_cast<Client*>(self)->note_error(static_cast<Error>(error), reason);
  });
  kafka.rd_kafka_conf_set_dr_msg_cb(settings.get(), [](rd_kafka_t*, const rd_kafka_message_t* message, void* self) {
    static_cast<Client*>(self)->on_delivery(message->err);
  });
  return settings;
}

void Client::note_error(Error error, std::string_view reason) {
  if (error == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
    was_cut_off_ = true;
  } else if (!refusal_) {
    last_reason_ = reason;
    const bool is_untrusted = error == RD_KAFKA_RESP_ERR__SSL && reason.contains("certificate");
    // A broker that stops during the login is also reported as a failed login.
    const bool is_denied = error == RD_KAFKA_RESP_ERR__AUTHENTICATION && !reason.contains("transport failure") &&
                           !reason.contains("Timed out");
    if (is_untrusted || is_denied) refusal_ = error;
  }
}

void Client::poll(int milliseconds) {
  library().rd_kafka_poll(get(), milliseconds);
  if (refusal_) throw failure("connect to", refusal_, last_reason_);
}

Failure Client::failure(std::string_view doing, Error error, std::string_view reason) const {
  const bool is_local = error < RD_KAFKA_RESP_ERR__END;
  if (reason.empty() && is_local && may_pass(error)) reason = last_reason_;
  if (reason.empty()) reason = library().rd_kafka_err2str(error);
  Failure failure(may_pass(error) ? codes::brokers_unreachable : codes::kafka_refused,
                  fmt::format("cannot {} the topic {} of `{}`: {}", doing, topic_name_, connection_->name,
                              without_secrets(std::string(reason), *connection_)));
  failure.may_pass = may_pass(error);
  return failure;
}

void Client::ask(std::string_view doing, const std::function<Error(int)>& request) {
  const Clock::time_point deadline = Clock::now() + timeout_of(*connection_);
  // The first waits are short, so that a refusal or a signal is heard soon.
  for (auto wait = 250ms;; wait = std::min(wait + 250ms, 10'000ms)) {
    const Error error = request(static_cast<int>(wait.count()));
    if (!error) return;
    poll(may_pass(error) ? 50 : 0);
    if (!may_pass(error) || Clock::now() >= deadline || is_interrupted()) throw failure(doing, error);
  }
}

int Client::count_partitions() {
  int count = 0;
  ask("look up", [&](int milliseconds) {
    const rd_kafka_metadata_t* found = nullptr;
    if (const Error error = library().rd_kafka_metadata(get(), 0, topic(), &found, milliseconds)) return error;
    const Owned<const rd_kafka_metadata_t> metadata(found);
    if (metadata->topic_cnt == 0) return RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    count = metadata->topics[0].partition_cnt;
    return count > 0 || metadata->topics[0].err ? metadata->topics[0].err : RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
  });
  return count;
}

}  // namespace tenon::connect::kafka
