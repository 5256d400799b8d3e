#pragma once

#include <vector>

#include "connect/kafka/fetcher.h"

namespace tenon::connect::kafka {

/// Finds where reading starts, and tells the topic's `group:`, if it has one, how far it has come.
class Offsets {
 public:
  /// Without `uses_group`, reading starts at the beginning whatever the topic's options say.
  Offsets(const plan::Endpoint& topic, const Context& context, bool uses_group);
  ~Offsets();

  int count_partitions() { return client_.count_partitions(); }
  /// One for each partition. `known` is empty the first time; a partition that it lacks was added since.
  std::vector<Extent> find_extents(const std::vector<int64_t>& known);
  /// It does not wait for the answer. A refusal is a warning, since the checkpoint has the offsets too.
  void commit(const std::vector<int64_t>& offsets);

 private:
  Owned<rd_kafka_topic_partition_list_t> listed(const std::vector<int64_t>& offsets) const;
  std::vector<int64_t> committed(int partitions);
  void await_answers(int milliseconds);
  void warn(const std::string& message) const;

  const Context& context_;
  std::optional<std::string> group_;
  bool starts_at_end_;
  Client client_;
  Owned<rd_kafka_queue_t> answers_;
  std::vector<int64_t> sent_;
  int unanswered_ = 0;
  Error last_answer_ = RD_KAFKA_RESP_ERR_NO_ERROR;
};

}  // namespace tenon::connect::kafka
