#include <fmt/ranges.h>

#include "base/usage_error.h"
#include "run/syncs/plans.h"
#include "server/designer.h"
#include "sync/describe.h"

namespace tenon::server {

struct PendingPlan {
  View view;
  std::map<std::string, std::string> params;
  uint64_t allowed_deletes = 0;
  sync::SavedPlan saved;
};

namespace {

constexpr size_t most_shown_changes = 1000;

std::unique_ptr<run::Session> session_for(Designer& designer, const PendingPlan& plan) {
  std::unique_ptr<run::Session> session = designer.start_session(check::Purpose::Run);
  for (const auto& [name, value] : plan.params) session->environment.params[name] = value;
  session->environment.wanted = {plan.view.name};
  session->syncs.allowed_deletes = plan.allowed_deletes;
  return session;
}

Json spell_change(const Designer& designer, const sync::Description& change) {
  const auto spell = [&](const std::vector<std::string>& values) {
    return values.empty() ? Json() : Json(designer.secrets().hide(fmt::to_string(fmt::join(values, ", "))));
  };
  Json json{{"event", sync::name_of(change.kind)}, {"key", change.key}, {"attributes", Json::array()}};
  for (const sync::Difference& each : change.differences) {
    json["attributes"].push_back(
        {{"name", each.attribute}, {"before", spell(each.removed)}, {"after", spell(each.added)}});
  }
  return json;
}

Json make_plan(Designer& designer, const Json& ask) {
  auto pending = std::make_shared<PendingPlan>(
      PendingPlan{designer.view_of(ask.at("view")), texts_at(ask, "params"), ask.value("allowDeletes", uint64_t{0})});
  const std::unique_ptr<run::Session> session = session_for(designer, *pending);
  const plan::Program program = compile_to_run(designer.file(pending->view.path), *session);
  const std::vector<size_t> syncs = run::choose_syncs(program, session->environment.wanted);
  refuse_pipes(program, syncs);
  pending->saved = run::plan_syncs(program, syncs, *session).plan;

  const sync::Changes& changes = *pending->saved.parts.at(0).changes;
  Json json{{"id", ++designer.plan_count}, {"changes", Json::array()}};
  sync::Counts counts = changes.count(false);
  using enum sync::Change::Kind;
  for (const sync::Change::Kind kind : {Insert, Update, Move, Delete})
    json[std::string(sync::name_of(kind))] = counts[kind];
  for (size_t index = 0; index < std::min(changes.all.size(), most_shown_changes); ++index) {
    json["changes"].push_back(spell_change(designer, sync::describe(changes, changes.all[index])));
  }
  designer.plan = std::move(pending);
  return json;
}

Json apply(Designer& designer, const Json& ask) {
  if (!designer.plan || ask.at("id") != designer.plan_count)
    throw ide::refusal("this plan is not the latest", "plan again");
  designer.documents().save();
  const std::shared_ptr<PendingPlan> pending = std::move(designer.plan);
  const std::unique_ptr<run::Session> session = session_for(designer, *pending);
  session->environment.targets_only = true;
  std::vector<run::SyncOutcome> outcomes;
  try {
    run::apply_plan(pending->saved, compile_to_run(designer.file(pending->view.path), *session), *session, outcomes);
  } catch (Failure& failure) {
    if (!outcomes.empty() && outcomes[0].written.total() > 0)
      failure.message += "; already written: " + sync::describe_counts(outcomes[0].written, true);
    throw;
  }
  return {{"applied", outcomes.at(0).written.total()}};
}

}  // namespace

Handlers sync_requests() { return {{"plan", make_plan}, {"apply", apply}}; }

}  // namespace tenon::server
