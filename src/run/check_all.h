#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "check/environment.h"
#include "project/workspace.h"

namespace tenon::run {

struct Findings {
  size_t file_count = 0;
  /// By file, and each once, however many scripts met it.
  Diagnostics diagnostics;
  std::vector<Failure> unreadable;
  /// What the diagnostics point into.
  std::vector<std::unique_ptr<project::Workspace>> workspaces;
};

/// Checks the files, and all scripts and libraries below the folders, on several threads.
Findings check_all(std::span<const std::string> paths, const check::Environment::Assignments& params);

}  // namespace tenon::run
