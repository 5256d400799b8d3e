#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "project/workspace.h"
#include "run/execute.h"

namespace tenon::ide::canvas {

/// A real run of a saved script, on a thread of its own.
class Job {
 public:
  /// Throws if the script does not check. What it would write to standard output goes to files in `scratch`.
  Job(const std::filesystem::path& script, std::vector<std::string> flows, std::unique_ptr<run::Session> session,
      const std::filesystem::path& scratch);
  /// Cancels it, and waits.
  ~Job();

  struct Progress {
    bool is_running = true;
    bool is_cancelled = false;
    double seconds = 0;
    uint64_t bytes_read = 0;
    std::optional<uint64_t> bytes_total;
    std::vector<std::string> warnings;
    /// While it runs, only a following flow has counts.
    run::Result result;
  };

  Progress progress() const;
  void cancel() { is_cancelled_ = true; }
  const plan::Program& program() const { return program_; }
  const project::Scope& script() const { return *script_; }

 private:
  void work(const std::vector<size_t>& flows);

  project::Workspace workspace_;
  const project::Scope* script_;
  std::unique_ptr<run::Session> session_;
  plan::Program program_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> is_cancelled_ = false;
  mutable std::mutex mutex_;
  Progress progress_;
  std::jthread thread_;
};

/// The script's program, for a run. Throws its first mistake.
plan::Program compile_to_run(const project::Scope& script, run::Session& session);
void refuse_pipes(const plan::Program& program, const std::vector<size_t>& flows);
/// The flow as SQL for a product. Throws if there is none that means the same.
std::string spell_as_sql(const project::Scope& script, run::Session& session, const std::string& flow,
                         const std::string& product);
/// The first lines of a text file, or its last, in UTF-8.
std::string excerpt(const std::string& path, const Options& options, bool from_end = false);

}  // namespace tenon::ide::canvas
