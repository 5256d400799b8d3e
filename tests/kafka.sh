# The functions of the Kafka cases. kcat is the client at the other end.

# start_cluster NAME:PARTITIONS...: sets $BROKERS.
start_cluster() {
  rm -f brokers cluster.in cluster.out
  background python3 "$ROOT/tests/kafka_cluster.py" "$@"
  CLUSTER=$PID
  eventually test -s brokers
  BROKERS=$(cat brokers)
  export BROKERS
}

# cluster WORD...: a command of kafka_cluster.py.
cluster() { echo "$*" >cluster.in; cat cluster.out; }

# produce TOPIC [OPTION...]: a message for each line of standard input.
produce() { kcat -P -b "$BROKERS" -t "$@"; }

# consume TOPIC [OPTION...]: prints all its messages.
consume() { kcat -C -b "$BROKERS" -X fetch.wait.max.ms=10 -e -q -t "$@"; }

# follow_until COMMAND...: runs main.tenon until the command succeeds, and then stops it.
follow_until() {
  background tenon run main.tenon 2>stderr.txt
  eventually "$@" || { cat stderr.txt >&2; return 1; }
  kill "$PID"
  wait "$PID"
}
