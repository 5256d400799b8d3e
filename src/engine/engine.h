#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fault.h"
#include "formats/reader.h"
#include "formats/writer.h"
#include "plan/program.h"
#include "types/usage.h"

namespace tenon::engine {

struct Context;
struct Outcome;

/// A run that follows its sources, between two rounds. All that was read has been written, or waits in a step.
class Paused {
 public:
  /// What the steps remember, for `Endpoints::saved_steps`.
  virtual std::string save_steps() const = 0;
  virtual Outcome outcome() const = 0;
  /// The matches and groups that wait.
  virtual size_t waiting() const = 0;
  /// Every flow has met its `limit`, so that no further round will come.
  virtual bool is_complete() const = 0;

 protected:
  ~Paused() = default;
};

/// How the engine reaches the world. It asks for each reader and writer at most once.
class Endpoints {
 public:
  virtual ~Endpoints() = default;
  virtual std::unique_ptr<formats::Reader> open_source(size_t source, const Usage& usage) = 0;
  /// The caller owns the writers, and finishes and commits them after the run.
  virtual formats::Writer& target(size_t flow) = 0;
  virtual formats::Writer& rejects(size_t flow) = 0;
  /// Called in the order of the input, by one thread at a time.
  virtual void warn(const std::string& message) = 0;

  /// For a sync, whose rules read globals: they are known before its first row, and last until `conclude` returns.
  virtual void share(Context&) {}
  /// After the last row of a run that has not failed. It may set the failure.
  virtual void conclude(Outcome&) {}

  /// If true, endless sources are read in rounds, in each of which their readers give what there is for now.
  virtual bool follows() const { return false; }
  virtual std::string saved_steps() { return {}; }
  /// Called before each round. It gives the round's `now()`, or nothing to end the run with the steps as they are.
  virtual std::optional<int64_t> next_round(const Paused&) { return std::nullopt; }
};

/// What a named step did with one batch.
struct StepTrace {
  std::string_view step;  ///< With its flow.
  uint64_t rows_in = 0;
  uint64_t rows_out = 0;
  double seconds = 0;
};

struct Settings {
  size_t threads = 1;
  /// The bytes that joins, groups and sorts may hold before they spill, with the engine's own needs.
  size_t memory = size_t{1} << 30;
  std::string spill_folder = "/tmp";
  /// For each flow.
  std::optional<uint64_t> max_rejects;
  int64_t now = 0;
  /// If set, the engine looks at it between blocks, and fails the run once it is true.
  const std::atomic<bool>* interrupted = nullptr;
  /// If set, many threads call it at once.
  std::function<void(const StepTrace&)> trace;
};

struct StepOutcome {
  std::string name;  ///< Its label, if any.
  std::string kind;  ///< "where", "left join", "map" and so on.
  int line = 0;
  uint64_t rows_in = 0;
  uint64_t rows_out = 0;
  uint64_t rejected = 0;
  std::optional<uint64_t> misses;  ///< For a `lookup`.
  uint64_t spilled_bytes = 0;
  /// Of all threads together. A `from` includes reading, and an `into` writing.
  double seconds = 0;
};

struct FlowOutcome {
  size_t flow = 0;
  uint64_t read = 0;
  uint64_t written = 0;
  uint64_t rejected = 0;
  uint64_t skipped = 0;
  double seconds = 0;
  std::vector<StepOutcome> steps;
  /// What stopped the run in this flow, or else its first reject.
  std::optional<Failure> error;
};

struct Outcome {
  /// Every flow that ran, in the order declared, also those that others only read.
  std::vector<FlowOutcome> flows;
  std::optional<Failure> failure;
};

/// Runs the given flows of an optimized program, each of which has an `into`, with all that they read. The other
/// flows' `into` is not written, though their `rejects into` is. A `Failure` is not thrown, but put in the outcome.
Outcome execute(const plan::Program& program, const std::vector<size_t>& flows, Endpoints& endpoints,
                const Settings& settings);

/// Works out an expression that reads no source, flow, global or outer name. A fault is thrown as a `Failure`.
Value evaluate_constant(const plan::Expr& expression, uint32_t slot_count, int64_t now);

}  // namespace tenon::engine
