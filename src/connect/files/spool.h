#pragma once

#include <memory>
#include <string>

#include "io/output_file.h"

namespace tenon::connect {

/// Holds all bytes in a nameless file in `folder` until the commit, so that targets which share standard output
/// follow one another.
std::unique_ptr<io::OutputFile> spool(std::unique_ptr<io::OutputFile> output, const std::string& folder);

}  // namespace tenon::connect
