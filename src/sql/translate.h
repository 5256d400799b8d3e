#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fault.h"
#include "plan/program.h"
#include "sql/dialect.h"
#include "sql/refusal.h"

/// Flows of an optimized program as SQL with the same results and errors. Each function may throw a `Refusal`.
namespace tenon::sql {

struct Settings {
  const Dialect* dialect = nullptr;
  /// What `now()` gives. Without it, the engine's clock is read.
  std::optional<int64_t> now;
  /// Refuses SQL that would have to stop at some value which Tenon can handle.
  bool for_all_values = false;
  /// Tables may be of any connection, since the SQL is only printed.
  bool is_printed = false;
  /// Whoever reads the rows checks that a stored value which is only handed on is not null.
  bool leaves_required = false;
};

struct Translation {
  /// To be run before the statement, each by itself.
  std::vector<std::string> preparations;
  std::string statement;
  /// Of the tables that it reads.
  std::shared_ptr<const plan::Connection> connection;
  /// What it can report of a bad record, as `CODE: message`, perhaps followed by the value.
  std::vector<Failure> faults;
  bool uses_sql_bodies = false;
  /// For a statement that fails at a bad record: a SELECT of the message, for engines whose own error lacks it.
  std::string fault_query;
};

/// A SELECT for Tenon to read. If it has faults, its last column is null or the message of a bad record.
struct Selection : Translation {
  /// A record with a field for each column.
  Type row;
  bool has_fault = false;
  /// Puts the value that was asked for together again, from such a row in the slot 0.
  plan::Expr value;
};

/// The name of a call that `select_values` knows: the message of its operand's fault, or null.
inline constexpr std::string_view fault_of = "fault of";

/// Works `value` out for each row that the flow's first `steps` give.
Selection select_values(const plan::Program& program, const plan::Flow& flow, size_t steps, const plan::Expr& value,
                        const Settings& settings);

/// The whole flow as one statement, which fails at a bad record. It writes the flow's target if the engine can reach
/// that, and is a SELECT otherwise. `path` replaces a file target's.
Translation translate_flow(const plan::Program& program, const plan::Flow& flow, const Settings& settings,
                           const std::string& path = {});

/// Whether `translate_flow` writes the flow's target, given the connection that it reads.
bool reaches_target(const plan::Flow& flow, const Settings& settings, const plan::Connection* connection);

/// Its statements, each ended by a semicolon and a line end.
std::string as_script(const Translation& translation);

/// The bad record that an engine's message tells of.
std::optional<Failure> find_fault(const std::vector<Failure>& faults, std::string_view message);

}  // namespace tenon::sql
