#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/stream.h"
#include "plan/program.h"
#include "values/value.h"

namespace tenon::check {

enum class Purpose : uint8_t {
  /// A param or environment variable may lack a value, and a data file may be missing.
  Check,
  /// Whatever the script uses must be there.
  Run,
};

/// All that the checker knows of the world. It does no I/O of its own.
struct Environment {
  using Assignments = std::map<std::string, std::string, std::less<>>;

  Purpose purpose = Purpose::Check;
  /// A name that the script lacks is a diagnostic with no place. Paths are relative to the current folder.
  Assignments params;   ///< `--set`
  Assignments inputs;   ///< `--in`, by source
  Assignments outputs;  ///< `--out`, by flow
  /// The flows or sources that a command names. If there are any, what only others need may be missing.
  std::vector<std::string> wanted;
  /// Of the wanted syncs, nothing is checked but the `into`, and so no source need be there.
  bool targets_only = false;
  int64_t now = 0;
  /// Flows and examples become SQL, so they may call functions that have only `sql` bodies.
  bool runs_as_sql = false;

  /// For `env()`. If absent, no variable is set.
  std::function<std::optional<std::string>(const std::string& name)> variable;
  /// Opens a source's path (which may be "-", or hold a `*`) for `Format::row_type`, unpacked, or throws a `Failure`.
  /// What it reads of a pipe must be kept for the run. If absent, no file is opened.
  std::function<std::unique_ptr<io::Input>(const std::string& path)> open;
  /// Asks a database about a `table` or `query`, or throws a `Failure`: with the status `Usage` if the script is at
  /// fault. A missing table is null unless it `must_exist`. If absent, no database is asked.
  std::function<std::shared_ptr<const plan::Table>(const plan::Endpoint& endpoint, bool must_exist)> describe;
  /// If set, a file that a script names is a mistake unless this is true of its path.
  std::function<bool(const std::string& path)> admits;
  /// `engine::evaluate_constant`
  std::function<Value(const plan::Expr& expression, uint32_t slot_count, int64_t now)> evaluate;
};

}  // namespace tenon::check
