#include "connect/kafka/kafka_connector.h"

#include <map>

#include "connect/kafka/topic_source.h"
#include "connect/kafka/topic_target.h"

namespace tenon::connect {
namespace {

class KafkaConnector final : public Connector {
 public:
  explicit KafkaConnector(const Context& context) : context_(context) {}

  bool serves(const plan::Endpoint& endpoint) const override { return endpoint.format == "topic"; }
  std::string describe(const plan::Endpoint& endpoint) const override { return "topic " + endpoint.subject; }
  std::optional<uint64_t> source_size(const plan::Endpoint&) override { return std::nullopt; }

  std::unique_ptr<formats::Reader> open_source(const plan::Endpoint& source, const Usage& usage) override {
    return kafka::read_topic(source, usage, context_);
  }
  std::unique_ptr<Feed> open_feed(const plan::Endpoint& source, const Usage& usage,
                                  std::string_view position) override {
    return kafka::follow_topic(source, usage, position, context_);
  }

  std::unique_ptr<Destination> open_target(const plan::Endpoint& target) override {
    std::shared_ptr<kafka::Producer>& producer = producers_[&target];
    if (!producer) producer = std::make_shared<kafka::Producer>(target, context_);
    return kafka::write_topic(target, producer);
  }

  void disconnect() override { producers_.clear(); }

 private:
  const Context& context_;
  /// They outlast the destinations that a following run opens after each checkpoint.
  std::map<const plan::Endpoint*, std::shared_ptr<kafka::Producer>> producers_;
};

}  // namespace

std::unique_ptr<Connector> make_kafka_connector(const Context& context) {
  return std::make_unique<KafkaConnector>(context);
}

}  // namespace tenon::connect
