#include "connect/kafka/topic_source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <system_error>

#include "base/saved.h"
#include "connect/kafka/offsets.h"
#include "connect/kafka/properties.h"
#include "io/descriptor.h"

namespace tenon::connect::kafka {
namespace {

using namespace std::chrono_literals;

/// Small enough to stay in the cache, and to be decoded before librdkafka's queues fill up.
constexpr size_t largest_round = size_t{2} << 20;
constexpr auto between_surveys = 5s;

struct WakePipe {
  WakePipe() {
    int ends[2];
    if (::pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    reading = io::Descriptor(ends[0]);
    writing = io::Descriptor(ends[1]);
  }
  void empty() const {
    char bytes[256];
    while (::read(reading.number(), bytes, sizeof bytes) > 0) {
    }
  }

  io::Descriptor reading;
  io::Descriptor writing;
};

/// The offsets of another topic are of no use.
std::vector<int64_t> saved_offsets(std::string_view position, const std::string& topic) {
  const std::string_view mark = position.substr(0, position.find(' '));
  std::vector<int64_t> offsets;
  if (mark != "topic:" + topic) return offsets;
  for (SavedReader saved(position.substr(mark.size() + 1)); !saved.at_end();) offsets.push_back(saved.number());
  return offsets;
}

class TopicFeed final : public Feed {
 public:
  TopicFeed(const plan::Endpoint& topic, const Usage& usage, std::string_view position, const Context& context,
            bool follows)
      : topic_(topic),
        context_(context),
        format_(topic, formats::Direction::Read),
        offsets_(topic, context, follows),
        reader_(read_messages(topic, format_, usage, context.block_size, [this, follows] {
          if (!follows) wait_for_round();
          return std::move(round_);
        })) {
    start_from(saved_offsets(position, topic.subject));
  }

  std::unique_ptr<formats::BlockReader> make_block_reader() override { return reader_->make_block_reader(); }

  bool begin_round(size_t bytes) override {
    if (Clock::now() >= next_survey_ || fetcher_->client().was_cut_off()) survey();
    wake_.empty();
    auto messages = std::make_unique<Messages>(format_);
    fetcher_->take(std::min(bytes, largest_round), *messages);
    if (!messages->empty()) round_ = std::move(messages);
    return round_ != nullptr;
  }

  /// A `limit` may have left the round unread.
  void end_round() override { round_.reset(); }
  int descriptor() const override { return wake_.reading.number(); }

  std::string position() const override {
    SavedWriter saved;
    for (const int64_t offset : fetcher_->offsets()) saved.number(offset);
    return "topic:" + topic_.subject + " " + saved.bytes;
  }

  void confirm() override { offsets_.commit(fetcher_->offsets()); }
  uint64_t lag() const override { return fetcher_->lag(); }

 private:
  void start_from(const std::vector<int64_t>& offsets) {
    const std::vector<Extent> extents = offsets_.find_extents(offsets);
    fetcher_.emplace(topic_, context_, extents, wake_.writing.number());
    next_survey_ = Clock::now() + between_surveys;
  }

  /// Finds new partitions, and throws if the brokers are down.
  void survey() {
    const std::vector<int64_t> offsets = fetcher_->offsets();
    if (offsets_.count_partitions() > std::ssize(offsets)) start_from(offsets);
    next_survey_ = Clock::now() + between_surveys;
  }

  void wait_for_round() {
    const Clock::time_point deadline = Clock::now() + timeout_of(*topic_.connection);
    while (!fetcher_->has_caught_up() && !begin_round(largest_round)) {
      const Client& client = fetcher_->client();
      if (Clock::now() > deadline || client.is_interrupted())
        throw client.failure("read", RD_KAFKA_RESP_ERR__TIMED_OUT);
      pollfd watched{descriptor(), POLLIN};
      ::poll(&watched, 1, 100);
    }
  }

  const plan::Endpoint& topic_;
  const Context& context_;
  MessageFormat format_;
  WakePipe wake_;
  Offsets offsets_;
  std::optional<Fetcher> fetcher_;
  Clock::time_point next_survey_;
  std::unique_ptr<Messages> round_;
  std::unique_ptr<formats::Reader> reader_;
};

}  // namespace

std::unique_ptr<Feed> follow_topic(const plan::Endpoint& topic, const Usage& usage, std::string_view position,
                                   const Context& context) {
  return std::make_unique<TopicFeed>(topic, usage, position, context, true);
}

std::unique_ptr<formats::Reader> read_topic(const plan::Endpoint& topic, const Usage& usage, const Context& context) {
  return std::make_unique<TopicFeed>(topic, usage, "", context, false);
}

}  // namespace tenon::connect::kafka
