#pragma once

#include "cli/command.h"
#include "run/data_file.h"

/// What `infer` and `convert` take in place of a script's `source`.
namespace tenon::cli {

/// `--from`, `--each`, `--encoding` and the like, after the parameters given.
std::vector<Parameter> with_data_parameters(std::vector<Parameter> parameters);

/// The file with its format and options. Throws a usage error for an option that does not fit the format.
run::DataFile describe_input(const std::string& path, const Arguments& arguments);

}  // namespace tenon::cli
