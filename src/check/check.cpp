#include "check/check.h"

#include <algorithm>

#include "check/declarations.h"
#include "check/notes.h"
#include "check/row_order.h"
#include "check/streams.h"
#include "check/tests.h"

namespace tenon::check {
namespace {

/// Makes a second pass if the first met a schema's lazy records: see `Schemas`.
Checked run_passes(const project::Scope& scope, const Environment& environment, const Node* test,
                   const std::function<void(Session&)>& pass) {
  Schemas schemas;
  const bool damaged = has_errors(scope.tree().diagnostics());
  Diagnostics kept;
  for (bool is_first = true;; is_first = false) {
    Session session{.script = scope, .environment = environment, .schemas = schemas, .test = test};
    session.diagnostics = std::move(kept);
    session.incomplete = damaged;
    pass(session);
    if (is_first && schemas.start_cutting()) {
      // Only the first pass knows all of a schema's fields, for hints.
      kept = std::move(session.diagnostics);
      std::erase_if(kept, [](const Diagnostic& found) {
        return found.code != codes::unknown_field && found.code != codes::too_large;
      });
      continue;
    }
    std::ranges::stable_sort(session.diagnostics, {}, [&](const Diagnostic& found) {
      const bool is_foreign = found.at.file && found.at.file != &scope.file();
      return std::pair(is_foreign ? std::string_view(found.at.file->path()) : "", found.at.span.begin);
    });
    Checked checked{.diagnostics = std::move(session.diagnostics), .failure = std::move(session.failure)};
    if (!session.incomplete && !has_errors(checked.diagnostics)) checked.program = std::move(session.program);
    return checked;
  }
}

/// The pass, and then the checks that need all of its flows.
std::function<void(Session&)> with_whole_plan(void (*pass)(Session&)) {
  return [pass](Session& session) {
    pass(session);
    check_streams(session);
    check_row_order(session);
  };
}

}  // namespace

Checked check_script(const project::Scope& scope, const Environment& environment) {
  if (environment.targets_only) return run_passes(scope, environment, nullptr, check_wanted);
  Checked all = run_passes(scope, environment, nullptr, with_whole_plan(check_declarations));
  const auto is_mistake = [](const Diagnostic& found) {
    return found.severity == Severity::Error && found.code != codes::missing_setting;
  };
  const auto is_declared = [&](const std::string& name) {
    return scope.declared(Syntax::Flow, name) || scope.declared(Syntax::Sync, name) ||
           scope.declared(Syntax::Source, name);
  };
  const bool may_do_with_less = !all.program && !environment.wanted.empty() &&
                                std::ranges::all_of(environment.wanted, is_declared) &&
                                std::ranges::none_of(all.diagnostics, is_mistake);
  return may_do_with_less ? run_passes(scope, environment, nullptr, with_whole_plan(check_wanted)) : all;
}

TestProgram lower_test(const project::Scope& scope, const Environment& environment, const Node& test) {
  std::vector<size_t> claims;
  bool needs_database = false;
  Checked checked = run_passes(scope, environment, &test, [&](Session& session) {
    claims.clear();
    for (const Node* claim : test.kind == Syntax::Test ? test.all(Syntax::Expect) : std::vector{&test}) {
      needs_database |= !add_claim(session, *claim);
      session.incomplete |= needs_database;
      claims.push_back(session.program.flows.size() - 1);
    }
  });
  return {std::move(checked.diagnostics), std::move(checked.program), std::move(claims), needs_database};
}

Notes take_notes(const project::Scope& scope, const Environment& environment, const Node* focus) {
  Notes notes;
  Schemas schemas;
  Session session{.script = scope, .environment = environment, .schemas = schemas, .notes = &notes, .focus = focus};
  session.incomplete = has_errors(scope.tree().diagnostics());
  check_declarations(session);
  return notes;
}

}  // namespace tenon::check
