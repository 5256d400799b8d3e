#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source_file.h"
#include "plan/connection.h"
#include "plan/expression.h"
#include "types/options.h"
#include "types/type.h"

namespace tenon::plan {

struct Endpoint {
  std::string format;  ///< "csv" and so on.
  /// Ready to open from the current folder, or "-".
  std::string path;
  Options options;
  /// With `!` and the fields' options, and with no lazy record left in it.
  Type row;
  Location at;

  /// Null for a file. With a connection, the path is empty.
  std::shared_ptr<const Connection> connection;
  /// What it names there: a table, a base or a topic. For a `query`, its SQL with a `placeholder` for each parameter.
  std::string subject;
  std::vector<Value> parameters;
  /// The catalogue's word on a `table` or `query`. Null for a target that is yet to be created.
  std::shared_ptr<const Table> table;
  /// The name of a table's `source` declaration, under which its cursor is kept.
  std::string declared_as;
  /// For the target of a following flow.
  bool follows = false;
};

struct Source {
  std::string name;
  Endpoint endpoint;
};

struct Target {
  Endpoint endpoint;
  /// Takes a row of the flow, or a reject, to `endpoint.row`. Empty if there is nothing to do.
  functions::Kernel fit;
};

struct Sync;

struct Flow {
  std::string name;
  Location at;
  uint32_t slot_count = 0;
  /// A `Query`.
  Expr rows;
  /// The `name:` before `map`, if any.
  std::string map_label;
  std::optional<Target> into;
  std::optional<Target> rejects;
  /// Set for a sync. Its `into` then gets changes, and not these rows.
  std::shared_ptr<Sync> sync;
};

/// A top-level `let` that is not a constant.
struct Global {
  std::string name;
  Location at;
  uint32_t slot_count = 0;
  Expr value;
  /// For one that `optimize` made: the trace of the flow or `let` that it came from.
  std::string made_for;
};

/// One checked script. Flows and globals are in the order declared, and none depends on itself.
struct Program {
  std::vector<Source> sources;
  std::vector<Global> globals;
  std::vector<Flow> flows;
};

/// How a trace starts: `flow orders (main.tenon:3)`.
std::string trace_of(const Flow& flow);
std::string trace_of(const Global& global);

/// The row that `rejects into` gets: the fields of `origin_type()`, then the six that describe the error.
const Type& reject_type();

}  // namespace tenon::plan
