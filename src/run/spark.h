#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/session.h"

namespace tenon::run {

/// Runs the flows in one session of `spark-sql`, and then puts each folder of parts in its target's place. Throws a
/// usage error, before Spark starts, for what it cannot run. Without a master, Spark's own settings say where it runs.
void run_on_spark(const plan::Program& program, const std::vector<size_t>& flows,
                  const std::optional<std::string>& master, Session& session);

}  // namespace tenon::run
