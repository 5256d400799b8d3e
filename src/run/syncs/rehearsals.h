#pragma once

#include <map>
#include <memory>

#include "engine/engine.h"

namespace tenon::run {

/// Runs a test's syncs against the entries that they are given, and keeps what their targets would then hold.
class Rehearsals {
 public:
  /// Throws what would stop a run, but applies no safety limit.
  Rehearsals(const plan::Program& program, const engine::Settings& settings);

  /// For a sync's `result_source`.
  std::unique_ptr<formats::Reader> open_result(size_t source) const;

 private:
  Arena arena_;
  std::map<size_t, const Column*> results_;
};

}  // namespace tenon::run
