#pragma once

#include <optional>
#include <vector>

#include "cli/command.h"
#include "project/workspace.h"
#include "run/session.h"

namespace tenon::cli {

/// `--set`
Parameter set_parameter();
Parameter pushdown_parameter();
Parameter allow_deletes_parameter();
/// `--set` and `--in`, after the parameters given.
std::vector<Parameter> with_script_parameters(std::vector<Parameter> parameters);
/// `--threads` and `--memory`, after the parameters given.
std::vector<Parameter> with_engine_parameters(std::vector<Parameter> parameters);

check::Environment::Assignments read_assignments(const Arguments& arguments, std::string_view option);
/// Takes whichever of `--set`, `--in`, `--out`, `--threads`, `--memory`, `--max-rejects` and `--allow-deletes` were
/// given.
void apply_options(const Arguments& arguments, run::Session& session);

/// Checks the script and prints its diagnostics. Throws `ScriptErrors` if one is an error.
plan::Program load_script(const std::string& path, project::Workspace& workspace, const run::Session& session);

}  // namespace tenon::cli
