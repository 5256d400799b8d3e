#!/usr/bin/env python3
"""Run librdkafka's mock cluster on loopback, with topics given as NAME:PARTITIONS.

It writes its address to the file `brokers`, and then answers each line that is written to the pipe `cluster.in` with a
line on the pipe `cluster.out`.
"""

import ctypes as c
import os
import sys
from pathlib import Path

kafka = c.CDLL("librdkafka.so.1")
for maker in ("conf_new", "new", "mock_cluster_new", "topic_partition_list_new", "topic_partition_list_add"):
    getattr(kafka, f"rd_kafka_{maker}").restype = c.c_void_p
kafka.rd_kafka_mock_cluster_bootstraps.restype = c.c_char_p
PRODUCER, CONSUMER = 0, 1
PRODUCE_REQUEST = 0


class Offset(c.Structure):
    _fields_ = [("topic", c.c_char_p), ("partition", c.c_int32), ("offset", c.c_int64)]


def new_client(kind: int, properties: dict[str, str]) -> c.c_void_p:
    settings = c.c_void_p(kafka.rd_kafka_conf_new())
    for name, value in {"log_level": "0", **properties}.items():
        kafka.rd_kafka_conf_set(settings, name.encode(), value.encode(), None, 0)
    return c.c_void_p(kafka.rd_kafka_new(kind, settings, None, 0))


def committed(brokers: str, group: str, topic: str, partition: int) -> int:
    client = new_client(CONSUMER, {"bootstrap.servers": brokers, "group.id": group})
    offsets = c.c_void_p(kafka.rd_kafka_topic_partition_list_new(1))
    entry = Offset.from_address(kafka.rd_kafka_topic_partition_list_add(offsets, topic.encode(), partition))
    kafka.rd_kafka_committed(client, offsets, 5000)
    kafka.rd_kafka_destroy(client)
    return int(entry.offset)


def answer(cluster: c.c_void_p, brokers: str, words: list[str]) -> object:
    match words:
        case ["down" | "up" as state]:
            return getattr(kafka, f"rd_kafka_mock_broker_set_{state}")(cluster, 1)
        case ["topic-error", topic, error]:
            return kafka.rd_kafka_mock_topic_set_error(cluster, topic.encode(), int(error))
        case ["produce-errors", *errors]:
            return kafka.rd_kafka_mock_push_request_errors(cluster, PRODUCE_REQUEST, c.c_size_t(len(errors)), *map(int, errors))
        case ["committed", group, topic, partition]:
            return committed(brokers, group, topic, int(partition))
    raise ValueError(words)


def main() -> None:
    cluster = c.c_void_p(kafka.rd_kafka_mock_cluster_new(new_client(PRODUCER, {}), 1))
    for topic in sys.argv[1:]:
        name, partitions = topic.split(":")
        kafka.rd_kafka_mock_topic_create(cluster, name.encode(), int(partitions), 1)
    brokers = kafka.rd_kafka_mock_cluster_bootstraps(cluster).decode()
    for pipe in ("cluster.in", "cluster.out"):
        os.mkfifo(pipe)
    Path("brokers").write_text(brokers)
    while True:
        words = Path("cluster.in").read_text().split()
        Path("cluster.out").write_text(f"{answer(cluster, brokers, words)}\n")


if __name__ == "__main__":
    main()
