#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/workspace.h"
#include "run/session.h"

namespace tenon::ide::canvas {

/// Runs a variant of a script on the start of its sources, and writes to no target.
class Rehearsal {
 public:
  /// The text stands for the file.
  Rehearsal(project::Workspace& workspace, const project::Scope& file, std::string text, run::Session& session);
  ~Rehearsal();

  /// False if what the named flows need does not check.
  bool compile(std::vector<std::string> wanted);
  /// For the file's last `test`: gives the name of the flow of its first claim, or nothing.
  std::optional<std::string> compile_last_test();
  const plan::Program& program() const { return program_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }

  /// Each asks for the first rows of a flow or source. What it gives is filled by `run`.
  const std::vector<Value>& want_rows(const std::string& name, size_t count);
  /// As the flow's target would spell them. Null unless that is a text file.
  const std::string* want_text(const std::string& flow, size_t count);
  Type row_type(const std::string& name) const;
  std::string format_of(const std::string& flow) const;
  void run();

  std::optional<Failure> failure;
  uint64_t rejected = 0;
  /// A source was too long to read whole.
  bool is_partial = false;

 private:
  class Endpoints;

  project::Scope scope_;
  run::Session& session_;
  Diagnostics diagnostics_;
  plan::Program program_;
  std::unique_ptr<Endpoints> endpoints_;
};

/// As a preview shows it: lists and records as JSON, and cut if it is long.
std::optional<std::string> show_value(const Type& type, const Column& column, size_t row, size_t longest = 2000);
/// As a script writes it.
std::string spell_value(const Type& type, const Column& column, size_t row);

}  // namespace tenon::ide::canvas
