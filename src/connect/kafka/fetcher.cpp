#include "connect/kafka/fetcher.h"

#include <algorithm>
#include <queue>

namespace tenon::connect::kafka {
namespace {

using namespace std::chrono_literals;

/// How long a partition that is behind, and gives nothing, keeps the others waiting.
constexpr auto patience = 10s;

TextPairs fetching_properties(size_t partitions, size_t most_messages, size_t most_bytes) {
  return {
      {"auto.offset.reset", "error"},
      {"enable.auto.commit", "false"},
      {"enable.partition.eof", "true"},
      {"check.crcs", "true"},
      {"fetch.wait.max.ms", "100"},
      {"fetch.message.max.bytes", std::to_string(std::clamp<size_t>((size_t{8} << 20) / partitions, 65'536, 1 << 20))},
      {"queued.min.messages", std::to_string(most_messages)},
      {"queued.max.messages.kbytes", std::to_string(most_bytes >> 10)}};
}

int64_t time_of(const rd_kafka_message_t& message) { return library().rd_kafka_message_timestamp(&message, nullptr); }

}  // namespace

Fetcher::Fetcher(const plan::Endpoint& topic, const Context& context, const std::vector<Extent>& extents, int wake)
    : most_messages_(std::max<size_t>(100'000 / extents.size(), 1'000)),
      most_bytes_(std::max((size_t{32} << 20) / extents.size(), size_t{1} << 20)),
      client_(RD_KAFKA_CONSUMER, topic, context, fetching_properties(extents.size(), most_messages_, most_bytes_)) {
  const Library& kafka = library();
  client_.count_partitions();
  for (const Extent& extent : extents) {
    const auto number = static_cast<int32_t>(partitions_.size());
    partitions_.push_back({number,
                           extent,
                           Owned<rd_kafka_queue_t>(kafka.rd_kafka_queue_new(client_.get())),
                           {},
                           extent.next >= extent.end});
    rd_kafka_queue_t* queue = partitions_.back().queue.get();
    kafka.rd_kafka_queue_io_event_enable(queue, wake, "1", 1);
    // It fails only for a partition or offset below zero.
    kafka.rd_kafka_consume_start_queue(client_.topic(), number, extent.next, queue);
  }
}

Fetcher::~Fetcher() {
  for (const Partition& partition : partitions_) library().rd_kafka_consume_stop(client_.topic(), partition.number);
}

bool Fetcher::has_message(Partition& partition) {
  for (auto& arrived = partition.arrived;; arrived.pop_front()) {
    if (arrived.empty()) {
      rd_kafka_message_t* batch[256];
      const ssize_t count = library().rd_kafka_consume_batch_queue(partition.queue.get(), 0, batch, std::size(batch));
      if (count <= 0) return false;
      size_t bytes = 0;
      for (ssize_t index = 0; index < count; ++index) bytes += arrived.emplace_back(batch[index])->len;
      const size_t queued = arrived.size() + library().rd_kafka_queue_length(partition.queue.get());
      partition.was_full |= queued >= most_messages_ || queued * (bytes / arrived.size()) >= most_bytes_ / 2;
    }
    const rd_kafka_message_t& first = *arrived.front();
    partition.starved_since.reset();
    partition.is_at_end = first.err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (!first.err) return true;
    if (!partition.is_at_end) throw client_.failure("read", first.err, library().rd_kafka_message_errstr(&first));
    // The markers of transactions take up offsets too.
    partition.extent.next = std::max(partition.extent.next, first.offset);
    partition.was_full = false;
  }
}

int64_t Fetcher::end_of(const Partition& partition) const {
  int64_t low = 0;
  int64_t high = 0;
  library().rd_kafka_get_watermark_offsets(client_.get(), client_.topic_name().c_str(), partition.number, &low, &high);
  return std::max(high, partition.extent.end);
}

bool Fetcher::holds_others_back(Partition& partition) {
  if (partition.is_at_end || partition.extent.next >= end_of(partition)) return false;
  // Once a queue is full, librdkafka looks at it again only after a second, or after a seek.
  if (std::exchange(partition.was_full, false))
    library().rd_kafka_seek(client_.topic(), partition.number, partition.extent.next, 0);
  if (!partition.starved_since) partition.starved_since = Clock::now();
  return Clock::now() - *partition.starved_since < patience;
}

void Fetcher::take(size_t bytes, Messages& messages) {
  client_.poll(0);
  using Head = std::pair<int64_t, int32_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto offer = [&](Partition& partition) {
    if (!has_message(partition)) return !holds_others_back(partition);
    heads.emplace(time_of(*partition.arrived.front()), partition.number);
    return true;
  };
  bool may_go_on = true;
  for (Partition& partition : partitions_) may_go_on &= offer(partition);
  while (may_go_on && !heads.empty() && messages.size() < bytes) {
    Partition& partition = partitions_[heads.top().second];
    heads.pop();
    messages.add(*partition.arrived.front());
    partition.extent.next = partition.arrived.front()->offset + 1;
    partition.arrived.pop_front();
    may_go_on = offer(partition);
  }
}

std::vector<int64_t> Fetcher::offsets() const {
  std::vector<int64_t> offsets;
  for (const Partition& partition : partitions_) offsets.push_back(partition.extent.next);
  return offsets;
}

uint64_t Fetcher::lag() const {
  uint64_t lag = 0;
  for (const Partition& partition : partitions_) lag += std::max<int64_t>(0, end_of(partition) - partition.extent.next);
  return lag;
}

bool Fetcher::has_caught_up() const {
  return std::ranges::all_of(
      partitions_, [](const Partition& each) { return each.is_at_end || each.extent.next >= each.extent.end; });
}

}  // namespace tenon::connect::kafka
