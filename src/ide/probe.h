#pragma once

#include <cstdint>

#include "project/workspace.h"

namespace tenon::ide {

/// A copy of a file with a made-up word at the cursor, so that half-typed text parses as it will once it is typed out.
class Probe {
 public:
  /// `replaced` gives way to the word. Brackets that are never closed are closed after it.
  Probe(project::Workspace& workspace, const project::Scope& original, Span replaced);

  const project::Scope& scope() const { return scope_; }
  /// The innermost node around the word.
  const syntax::Node& node() const { return scope_.tree().node_at(offset_ + 1); }
  /// Whether the word is that node's name.
  bool names_node() const;

 private:
  uint32_t offset_;
  project::Scope scope_;
};

}  // namespace tenon::ide
