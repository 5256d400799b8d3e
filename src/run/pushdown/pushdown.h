#pragma once

#include <map>
#include <string>
#include <vector>

#include "run/session.h"
#include "sql/translate.h"

namespace tenon::run {

/// Where one flow runs.
struct Placement {
  /// How many of its steps run in the database, with the `map` as one more.
  size_t steps = 0;
  /// Such as "`shop` (postgres)".
  std::string database;
  /// Why the next step, or else the `into`, does not.
  std::string reason;
  /// The INSERT that is the whole flow, if there is one.
  std::optional<sql::Translation> insert;
};

struct PushedProgram {
  /// With the same flows, whose first steps may have become a query.
  plan::Program program;
  /// For the flows that read a database.
  std::map<size_t, Placement> placements;
};

/// Moves into the sources' databases what `Session::pushdown` asks for. `flows` are written, unless `only_reads`.
/// Throws a usage error where that is required and cannot be done.
PushedProgram push_down(const plan::Program& program, const std::vector<size_t>& flows, Session& session,
                        bool only_reads = false);

/// Whether the flows read or write a table that only Spark reaches.
bool uses_spark_tables(const plan::Program& program, const std::vector<size_t>& flows);

/// Runs a placement's INSERT, and gives the number of its rows.
uint64_t run_insert(const sql::Translation& insert, connect::Destination& target, Session& session);

/// A refusal as the error of a command.
Failure as_failure(const sql::Refusal& refusal, const plan::Flow& flow, std::string_view engine);

}  // namespace tenon::run
