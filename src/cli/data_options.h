#pragma once

#include "cli/command.h"
#include "run/data_file.h"

/// What `infer` and `convert` take in place of a script's `source`.
namespace tenon::cli {

/// `--from`, `--each`, `--encoding` and the like, after the parameters given.
std::vector<Parameter> with_data_parameters(std::vector<Parameter> parameters);

/// Reads the whole file for its shape. Throws a usage error for an option that does not fit its format.
run::DataFile infer_input(const std::string& path, const Arguments& arguments, run::Session& session);

}  // namespace tenon::cli
