#pragma once

#include <filesystem>
#include <string>

#include "ide/canvas/edit.h"
#include "run/session.h"

/// Declaring where rows come from and go.
namespace tenon::ide::canvas {

/// One of: a file, a table, or a name that the script has.
struct Endpoint {
  std::filesystem::path file;
  std::filesystem::path like;  ///< A sample or an XSD, which gives the shape.
  std::string each;
  std::string connection;
  std::string table;
  std::string name;
};

class Declarer {
 public:
  Declarer(project::Workspace& workspace, run::Session& session, Edit& edit)
      : workspace_(workspace), session_(session), edit_(edit) {}

  /// Keeps a name for the caller's own declaration.
  void reserve(std::string name) { taken_.push_back(std::move(name)); }
  /// Declares it if need be, and gives its name.
  std::string source(const Endpoint& endpoint, std::string name = "");
  /// The same, but gives what follows `into`. A file that is there already is a sample, so the result goes to `out/`.
  std::string target(const Endpoint& endpoint, std::string_view flow);
  /// The row type of a source or flow, also of one that was just declared.
  Type row_of(const std::string& name) const;
  /// The new declarations, each followed by an empty line.
  const std::string& declarations() const { return declarations_; }

 private:
  std::string free_name(std::string_view like);
  std::string beside_script(const std::filesystem::path& file) const;
  std::string spell_file(const Endpoint& endpoint, const std::filesystem::path& file, bool is_target) const;

  project::Workspace& workspace_;
  run::Session& session_;
  Edit& edit_;
  std::vector<std::string> taken_;
  std::string declarations_;
};

struct NewFlow {
  std::string name;
  Endpoint source;
  std::optional<Endpoint> target;
  /// With a key it is a sync.
  std::string key;
  std::string key_value;
};

Outcome add_flow(project::Workspace& workspace, run::Session& session, const project::Scope& file, const NewFlow& flow);
Outcome add_source(project::Workspace& workspace, run::Session& session, const project::Scope& file,
                   const Endpoint& source, const std::string& name);
/// For SQLite `address` is a path; otherwise the name of an environment variable.
Outcome add_connection(project::Workspace& workspace, const project::Scope& file, const std::string& name,
                       std::string_view product, const std::string& address);
/// `how` is "union", or a kind of join, which starts with the keys whose names match.
Outcome add_input(Sheet& sheet, run::Session& session, const Endpoint& source, std::string_view how);
Outcome set_target(Sheet& sheet, run::Session& session, const Endpoint& target);

}  // namespace tenon::ide::canvas
