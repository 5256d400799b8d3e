#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ide/canvas/edit.h"
#include "run/preview.h"

/// What the real engine makes of a canvas, while it is being drawn.
namespace tenon::ide::canvas {

struct Live {
  run::Preview table;
  std::string format;
  std::optional<std::string> output;  ///< The table as the target spells it.
  std::vector<std::pair<Id, std::optional<std::string>>> values;
  size_t records = 0;
  uint64_t rejected = 0;
  bool is_partial = false;
  std::vector<Failure> failures;
};

using Inputs = std::map<std::string, std::string>;

/// `mistakes` are the file's; those in other flows are left out of the way. `inputs` are a function's, as written.
Live preview(const Sheet& sheet, run::Session& session, const Diagnostics& mistakes, size_t record,
             const Inputs& inputs);

struct Sample {
  std::string format;
  std::string text;
  bool is_file = false;  ///< The text is all of a file, or its first lines, so an edited copy can stand in for it.
};

/// The start of a source's file, or else its first rows as JSON lines.
Sample read_sample(project::Workspace& workspace, const project::Scope& file, run::Session& session,
                   const Diagnostics& mistakes, const std::string& source);

/// The tables and views of a connection's database, in order.
std::vector<std::string> list_tables(project::Workspace& workspace, const project::Scope& file, run::Session& session,
                                     const Diagnostics& mistakes, const std::string& connection);

/// Adds a `test` that gives the flow the first rows of its sources, and expects what it now makes of them.
Outcome save_test(const Sheet& sheet, run::Session& session, const Diagnostics& mistakes, std::string_view title);

}  // namespace tenon::ide::canvas
