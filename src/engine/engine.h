#pragma once

#include <atomic>
#include <cstdint>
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
