#include "connect/kafka/offsets.h"

#include <fmt/format.h>

#include "base/codes.h"

namespace tenon::connect::kafka {
namespace {

TextPairs group_properties(const std::optional<std::string>& group) {
  // A commit that finds no coordinator waits for the session's time-out, and so would the end of the run.
  TextPairs properties = {{"enable.auto.commit", "false"}, {"session.timeout.ms", "2000"}};
  if (group) properties.emplace_back("group.id", *group);
  return properties;
}

}  // namespace

Offsets::Offsets(const plan::Endpoint& topic, const Context& context, bool uses_group)
    : context_(context),
      group_(uses_group ? topic.options.text("group") : std::nullopt),
      starts_at_end_(uses_group && topic.options.text("start") == "latest"),
      client_(RD_KAFKA_CONSUMER, topic, context, group_properties(group_)),
      answers_(library().rd_kafka_queue_new(client_.get())) {}

Offsets::~Offsets() { await_answers(2000); }

void Offsets::warn(const std::string& message) const {
  if (context_.warn) context_.warn(message);
}

Owned<rd_kafka_topic_partition_list_t> Offsets::listed(const std::vector<int64_t>& offsets) const {
  Owned<rd_kafka_topic_partition_list_t> list(
      library().rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
  for (const int64_t offset : offsets) {
    library().rd_kafka_topic_partition_list_add(list.get(), client_.topic_name().c_str(), list->cnt)->offset = offset;
  }
  return list;
}

std::vector<int64_t> Offsets::committed(int partitions) {
  std::vector<int64_t> offsets(partitions, RD_KAFKA_OFFSET_INVALID);
  if (!group_) return offsets;
  client_.ask("find the group's offsets in", [&](int milliseconds) {
    const auto list = listed(offsets);
    if (const Error error = library().rd_kafka_committed(client_.get(), list.get(), milliseconds)) return error;
    for (const rd_kafka_topic_partition_t& each : std::span(list->elems, list->cnt)) {
      if (each.err) return each.err;
      offsets[each.partition] = each.offset;
    }
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  });
  return offsets;
}

std::vector<Extent> Offsets::find_extents(const std::vector<int64_t>& known) {
  const int partitions = count_partitions();
  std::vector<int64_t> offsets = known.empty() ? committed(partitions) : known;
  offsets.resize(std::max<size_t>(partitions, offsets.size()), RD_KAFKA_OFFSET_INVALID);
  std::vector<Extent> extents;
  for (int32_t partition = 0; partition < std::ssize(offsets); ++partition) {
    const std::string& topic = client_.topic_name();
    int64_t low = 0;
    int64_t high = -1;
    const auto query = [&](int milliseconds) {
      return library().rd_kafka_query_watermark_offsets(client_.get(), topic.c_str(), partition, &low, &high,
                                                        milliseconds);
    };
    if (partition < partitions) client_.ask("find the ends of", query);
    int64_t next = offsets[partition];
    if (next < 0) next = starts_at_end_ && known.empty() ? high : low;
    if (next > high) {
      Failure failure(
          codes::unusable_state,
          fmt::format("{}[{}] was read up to offset {}, but no longer reaches that far", topic, partition, next));
      failure.hint =
          "if the topic was made again, delete the script's .follow file in the state folder, and reset the group";
      throw failure;
    }
    if (next < low) {
      warn(fmt::format("{}[{}] deleted the offsets from {} to {} before they were read", topic, partition, next,
                       low - 1));
    }
    extents.push_back({std::max(next, low), high});
  }
  return extents;
}

void Offsets::commit(const std::vector<int64_t>& offsets) {
  await_answers(0);
  if (!group_ || (offsets == sent_ && !last_answer_)) return;
  sent_ = offsets;
  unanswered_ +=
      !library().rd_kafka_commit_queue(client_.get(), listed(offsets).get(), answers_.get(), nullptr, nullptr);
}

void Offsets::await_answers(int milliseconds) {
  for (; unanswered_ > 0; --unanswered_) {
    const Owned<rd_kafka_event_t> answer(library().rd_kafka_queue_poll(answers_.get(), milliseconds));
    if (!answer) return;
    const Error error = library().rd_kafka_event_error(answer.get());
    if (std::exchange(last_answer_, error) == error || !error) continue;
    warn(fmt::format("the group {} did not take the offsets of {}: {}", *group_, client_.topic_name(),
                     library().rd_kafka_err2str(error)));
  }
}

}  // namespace tenon::connect::kafka
