#pragma once

#include <memory>
#include <string_view>

#include "ide/canvas/sheet.h"

namespace tenon::ide::canvas {

/// A copy of a file with a half-typed expression where it would go, for completion and checking.
class Draft {
 public:
  /// `id` is a box, input, field, slot, rule or action; with none, the expression is a new box.
  Draft(Sheet& sheet, const Id& id, std::string_view text);

  const project::Scope& scope() const { return *scope_; }
  Span span() const { return span_; }
  Type type() const;
  Diagnostics mistakes() const;

 private:
  const check::Environment& environment_;
  std::unique_ptr<project::Scope> scope_;
  Span span_;
};

}  // namespace tenon::ide::canvas
