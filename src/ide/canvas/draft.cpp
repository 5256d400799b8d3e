#include "ide/canvas/draft.h"

#include <algorithm>

#include "check/check.h"
#include "ide/canvas/linking.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/rules.h"
#include "ide/canvas/spelling.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace {

constexpr std::string_view stand_in = "tenon_draft_";

Outcome place_stand_in(Sheet& sheet, const Id& id) {
  const std::string bracketed = "(" + std::string(stand_in) + ")";
  const Part* part = id.empty() ? nullptr : &sheet.find(id);
  if (part && (part->takes_link() || part->sort == Sort::Box)) return set_expression(sheet, id, bracketed);
  if (part && part->sort == Sort::Action) part = part->parent;
  if (!part && sheet.view().step.empty() && !sheet.rules().empty()) part = sheet.rules().front();
  if (!part || part->sort != Sort::Rule) return add_expression(sheet, bracketed, "");
  return add_action(sheet, part->id, {"let", "tenon_value_", {"expression", bracketed}});
}

}  // namespace

Draft::Draft(Sheet& sheet, const Id& id, std::string_view text) : environment_(sheet.environment()) {
  const std::string& path = sheet.file().file().path();
  const std::string placed = place_stand_in(sheet, id).changes.at(0).after();
  std::string whole = parse_with_loose_boxes(*syntax::parse(SourceFile(path, placed)))->file().text();
  const size_t at = whole.rfind(stand_in);
  whole.replace(at, stand_in.size(), std::string(text) + '\n');
  span_ = {static_cast<uint32_t>(at), static_cast<uint32_t>(at + text.size())};
  scope_ = std::make_unique<project::Scope>(sheet.workspace(), sheet.file().path(),
                                            syntax::parse(SourceFile(path, std::move(whole))));
}

Type Draft::type() const {
  const Node& brackets = scope_->tree().node_at(span_.end + 1);
  return check::take_notes(*scope_, environment_).types[&brackets];
}

Diagnostics Draft::mistakes() const {
  if (!scope_->tree().diagnostics().empty()) return {scope_->tree().diagnostics().front()};
  Diagnostics found = check::check_script(*scope_, environment_).diagnostics;
  std::erase_if(found, [&](const Diagnostic& each) {
    return each.at.file != &scope_->file() || !contains({span_.begin - 1, span_.end + 2}, each.at.span);
  });
  return found;
}

}  // namespace tenon::ide::canvas
