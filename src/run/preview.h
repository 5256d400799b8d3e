#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/session.h"

namespace tenon::run {

/// The first rows of a flow or source, as text. Lists and records are compact JSON.
struct Preview {
  using Row = std::vector<std::optional<std::string>>;

  std::string name;
  std::vector<Field> columns;
  std::vector<Row> rows;
  bool has_more = false;
};

struct Previews {
  std::vector<Preview> tables;
  /// The bad records that `rejects into` would have taken on the way.
  uint64_t rejected = 0;
  /// The tables then hold the rows that came before it.
  std::optional<Failure> failure;
};

/// A row that is not a record is shown as one column.
std::vector<Field> columns_of(const Type& row);

/// A flow to add to the program, which gives the first rows of the flow or source with that name.
plan::Flow first_rows_of(const plan::Program& program, const std::string& name, size_t count);

/// A sync shows its changes, for which it reads everything. Otherwise it reads no more than the rows need, and writes
/// nothing. With no name it takes the flows that have an `into`, else all flows, else the sources. Throws a usage error
/// for an unknown name.
Previews preview(plan::Program program, std::span<const std::string> names, size_t row_count, Session& session);

}  // namespace tenon::run
