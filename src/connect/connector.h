#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connect/feed.h"
#include "formats/reader.h"
#include "formats/writer.h"
#include "plan/program.h"
#include "sync/target.h"
#include "types/usage.h"

namespace tenon::connect {

/// What all the endpoints of one command share. It outlives them.
struct Context {
  /// About how many bytes of a source make a block.
  size_t block_size = size_t{256} << 10;
  std::string temporary_folder = "/tmp";
  /// The state folder and the script's name, such as ".tenon/orders". Add ".NAME" for an `io::StateFile`.
  std::string state_prefix;
  /// If set, one thread at a time may call it.
  std::function<void(const std::string& message)> warn;
  /// Once it is true, whatever waits for input gives up. It may be null.
  const std::atomic<bool>* interrupted = nullptr;
  /// Of all sources together, in the measure of `Connector::source_size`.
  std::atomic<uint64_t> bytes_read = 0;
};

/// One target, from its opening to its commit. Destroying it before `commit` undoes all that can be undone.
class Destination {
 public:
  virtual ~Destination() = default;
  virtual formats::Writer& writer() = 0;
  /// After the last row: does all that can still fail, short of letting anyone see the result.
  virtual void prepare() = 0;
  /// Called once every target of the run is prepared.
  virtual void commit() = 0;
  /// True where rows are seen as they are written, so that a failed run cannot take them back.
  virtual bool is_direct() const = 0;
  /// For a direct target whose writes overlap, so that only it knows how many went through before a failure.
  virtual std::optional<uint64_t> rows_kept() const { return std::nullopt; }
};

/// One kind of endpoint, such as files. Errors are thrown as `Failure`.
class Connector {
 public:
  virtual ~Connector() = default;
  virtual bool serves(const plan::Endpoint& endpoint) const = 0;
  /// How messages name the endpoint. It holds no secret.
  virtual std::string describe(const plan::Endpoint& endpoint) const = 0;

  /// `check::Environment::describe`, for the kinds of endpoint that bring their own types.
  virtual std::shared_ptr<const plan::Table> look_up(const plan::Endpoint& /*endpoint*/, bool /*must_exist*/) {
    return nullptr;
  }

  /// Called before any target is opened, so that a missing source fails early. The bytes to read, if they are known.
  virtual std::optional<uint64_t> source_size(const plan::Endpoint& source) = 0;
  virtual std::unique_ptr<formats::Reader> open_source(const plan::Endpoint& source, const Usage& usage) = 0;
  /// Targets are opened, prepared and committed in the order declared, by one thread.
  /// A following run opens a target again after each commit, many times a second.
  virtual std::unique_ptr<Destination> open_target(const plan::Endpoint& target) = 0;
  /// For the `into` of a sync, which says itself which attributes it needs. It is opened as often as a target is.
  virtual std::unique_ptr<sync::Target> open_sync_target(const plan::Endpoint& /*target*/) { return nullptr; }

  /// The run is good and its targets are committed: saves what the next run starts from.
  virtual void confirm() {}

  /// For a source that is followed. `position` is empty the first time.
  virtual std::unique_ptr<Feed> open_feed(const plan::Endpoint& /*source*/, const Usage&,
                                          std::string_view /*position*/) {
    return nullptr;
  }
  /// Where targets commit in a transaction, a following run keeps the number of its checkpoint in that transaction.
  /// Gives the number last committed under the name, 0 if there is none, and nothing for other kinds of target.
  virtual std::optional<int64_t> read_mark(const plan::Endpoint& /*target*/, const std::string& /*name*/) { return {}; }
  /// Called after the target's `prepare`.
  virtual void write_mark(const plan::Endpoint& /*target*/, const std::string& /*name*/, int64_t /*number*/) {}
  /// After a failure: drops open transactions and connections, so that the next use connects again.
  virtual void disconnect() {}
};

}  // namespace tenon::connect
