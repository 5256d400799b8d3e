#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/records.h"
#include "ide/referrers.h"

/// What `refs` and `impact` share.
namespace tenon::cli {

/// NAME, DIR and `--json`.
std::vector<Parameter> referrer_parameters();

Record record_of(const ide::Referrer& referrer);
/// The project, the place, the flow or function, and the step.
std::vector<std::string> cells_of(const ide::Referrer& referrer);

/// Names each file that could not be searched. With any, the answer may lack something, and the command fails.
ExitStatus report_gaps(const ide::CallGraph& graph);

}  // namespace tenon::cli
