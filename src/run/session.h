#pragma once

#include <functional>
#include <map>
#include <string>

#include "check/check.h"
#include "connect/connectors.h"
#include "engine/engine.h"
#include "project/scope.h"
#include "run/syncs/syncs.h"

namespace tenon::run {

/// How a following run stands between two rounds.
struct Pulse {
  engine::Outcome outcome;
  size_t waiting = 0;
  std::map<std::string, uint64_t> lags;
};

enum class Pushdown : uint8_t { Auto, Off, Require };

/// All that checking and running one script need from the world. Change its members before the first use.
struct Session {
  /// Takes its settings from the machine, `TMPDIR`, `TENON_THREADS`, `TENON_MEMORY` and `TENON_BLOCK_SIZE`. For
  /// `Purpose::Check` it reads nothing from pipes and standard input.
  explicit Session(check::Purpose purpose);

  /// Once the flag is true, the run fails at the next block.
  void watch(const std::atomic<bool>& interrupted);

  connect::Connectors connectors;
  Syncs syncs{connectors};
  check::Environment environment;
  engine::Settings settings;
  /// If set, it gets the size of the sources, where that is known, in the measure of `Context::bytes_read`.
  std::function<void(std::optional<uint64_t> bytes)> on_start;
  std::function<void(Pulse)> on_pulse;
  /// A following run resumes its sources, but not what its steps had saved.
  bool forgets_steps = false;
  Pushdown pushdown = Pushdown::Auto;
};

/// The threads that a command uses unless told otherwise.
size_t default_threads();

/// Checks the script. The diagnostics include its syntax errors, and the program is optimized.
check::Checked compile(const project::Scope& script, const check::Environment& environment);

}  // namespace tenon::run
