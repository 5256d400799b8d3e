#pragma once

#include <librdkafka/rdkafka.h>
#include <memory>

#include "connect/shared_library.h"

namespace tenon::connect::kafka {

struct Library {
  SharedLibrary library{"librdkafka.so.1", "librdkafka1"};
  TENON_IMPORT(rd_kafka_commit_queue);
  TENON_IMPORT(rd_kafka_committed);
  TENON_IMPORT(rd_kafka_conf_destroy);
  TENON_IMPORT(rd_kafka_conf_get);
  TENON_IMPORT(rd_kafka_conf_new);
  TENON_IMPORT(rd_kafka_conf_set);
  TENON_IMPORT(rd_kafka_conf_set_dr_msg_cb);
  TENON_IMPORT(rd_kafka_conf_set_error_cb);
  TENON_IMPORT(rd_kafka_conf_set_log_cb);
  TENON_IMPORT(rd_kafka_conf_set_opaque);
  TENON_IMPORT(rd_kafka_consume_batch_queue);
  TENON_IMPORT(rd_kafka_consume_start_queue);
  TENON_IMPORT(rd_kafka_consume_stop);
  TENON_IMPORT(rd_kafka_destroy_flags);
  TENON_IMPORT(rd_kafka_err2str);
  TENON_IMPORT(rd_kafka_event_destroy);
  TENON_IMPORT(rd_kafka_event_error);
  TENON_IMPORT(rd_kafka_flush);
  TENON_IMPORT(rd_kafka_get_watermark_offsets);
  TENON_IMPORT(rd_kafka_last_error);
  TENON_IMPORT(rd_kafka_message_destroy);
  TENON_IMPORT(rd_kafka_message_errstr);
  TENON_IMPORT(rd_kafka_message_timestamp);
  TENON_IMPORT(rd_kafka_metadata);
  TENON_IMPORT(rd_kafka_metadata_destroy);
  TENON_IMPORT(rd_kafka_new);
  TENON_IMPORT(rd_kafka_poll);
  TENON_IMPORT(rd_kafka_produce_batch);
  TENON_IMPORT(rd_kafka_purge);
  TENON_IMPORT(rd_kafka_query_watermark_offsets);
  TENON_IMPORT(rd_kafka_queue_destroy);
  TENON_IMPORT(rd_kafka_queue_io_event_enable);
  TENON_IMPORT(rd_kafka_queue_length);
  TENON_IMPORT(rd_kafka_queue_new);
  TENON_IMPORT(rd_kafka_queue_poll);
  TENON_IMPORT(rd_kafka_seek);
  TENON_IMPORT(rd_kafka_topic_destroy);
  TENON_IMPORT(rd_kafka_topic_new);
  TENON_IMPORT(rd_kafka_topic_partition_list_add);
  TENON_IMPORT(rd_kafka_topic_partition_list_destroy);
  TENON_IMPORT(rd_kafka_topic_partition_list_new);
};

/// Loads librdkafka on the first call.
inline const Library& library() {
  static const Library loaded;
  return loaded;
}

struct Release {
  void operator()(rd_kafka_t* client) const {
    library().rd_kafka_destroy_flags(client, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
  }
  void operator()(rd_kafka_conf_t* settings) const { library().rd_kafka_conf_destroy(settings); }
  void operator()(rd_kafka_topic_t* topic) const { library().rd_kafka_topic_destroy(topic); }
  void operator()(rd_kafka_queue_t* queue) const { library().rd_kafka_queue_destroy(queue); }
  void operator()(rd_kafka_event_t* event) const { library().rd_kafka_event_destroy(event); }
  void operator()(rd_kafka_message_t* message) const { library().rd_kafka_message_destroy(message); }
  void operator()(const rd_kafka_metadata_t* metadata) const { library().rd_kafka_metadata_destroy(metadata); }
  void operator()(rd_kafka_topic_partition_list_t* list) const {
    library().rd_kafka_topic_partition_list_destroy(list);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

}  // namespace tenon::connect::kafka
