#pragma once

#include "cli/command.h"
#include "ide/changes.h"

namespace tenon::cli {

/// `--dry-run`
Parameter dry_run_parameter();

/// Writes all the files or none, and names them. With `--dry-run` it prints the diff and writes nothing.
void carry_out(const ide::Changes& changes, const Arguments& arguments);

}  // namespace tenon::cli
