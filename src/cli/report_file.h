#pragma once

#include <fmt/format.h>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/usage_error.h"
#include "cli/terminal.h"
#include "io/output_file.h"
#include "run/report.h"
#include "run/selection.h"

namespace tenon::cli {

/// The file of `--report`, if any. It is opened before the run, so that a wrong path costs no work.
class ReportFile {
 public:
  ReportFile(const std::optional<std::string>& path, connect::Claims& claims)
      : path_(path.value_or("")), claims_(claims), file_(path ? io::create_output(*path) : nullptr) {}

  /// Throws a usage error, and will write nothing, if the report would replace that file.
  void spare(const std::string& path) {
    if (!file_ || !run::is_same_file(path_, path)) return;
    file_.reset();
    throw usage_error(fmt::format("the report would replace {}, which this run uses", path),
                      "give --report a file of its own");
  }

  void spare_files_of(const plan::Program& program) {
    for (const plan::Source& source : program.sources) spare(source.endpoint.path);
    for (const plan::Flow& flow : program.flows) {
      if (flow.into) spare(flow.into->endpoint.path);
      if (flow.rejects) spare(flow.rejects->endpoint.path);
    }
  }

  /// Prints its own failure, which must not hide the run's.
  bool write(const plan::Program& program, const run::Result& result) {
    if (!file_) return true;
    try {
      if (!file_->is_direct()) claims_.claim(path_);
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
      file_->write(run::format_report(program, result, elapsed.count()));
      file_->finish();
      file_->commit();
      return true;
    } catch (const Failure& failure) {
      print_failure(failure);
      file_.reset();
      return false;
    }
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string path_;
  connect::Claims& claims_;
  std::unique_ptr<io::OutputFile> file_;
};

}  // namespace tenon::cli
