#include "run/syncs/plans.h"

#include <fmt/format.h>
#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/usage_error.h"
#include "run/nowhere.h"
#include "run/selection.h"
#include "run/source_endpoints.h"
#include "run/syncs/delivery.h"
#include "run/syncs/sync_job.h"
#include "run/syncs/sync_state.h"
#include "sync/codes.h"

namespace tenon::run {
namespace {

class PlanEndpoints final : public SourceEndpoints {
 public:
  using SourceEndpoints::SourceEndpoints;

  formats::Writer& target(size_t flow) override { return *session_.syncs.job_of(program_.flows[flow].name); }
  formats::Writer& rejects(size_t) override { return nowhere_; }

 private:
  Nowhere nowhere_;
};

/// The same for whoever applies the plan, under any account and from any folder.
uint64_t digest_of(const plan::Endpoint& target) {
  std::string address = target.connection->address;
  if (target.connection->kind == "sqlite") {
    address = std::filesystem::weakly_canonical(std::filesystem::absolute(address));
  } else if (const size_t account_end = address.rfind('@', address.find('?')); account_end != std::string::npos) {
    address.erase(0, account_end + 1);
  } else if (const size_t scheme_end = address.find("://"); scheme_end != std::string::npos) {
    address.erase(0, scheme_end + 3);
  }
  return sync::digest_of(fmt::format("{}\n{}\n{}", target.connection->kind, address, target.subject));
}

const plan::Endpoint& target_of(const sync::SavedPlan::Part& part, const plan::Program& program) {
  const auto flow = std::ranges::find(program.flows, part.changes->sync, &plan::Flow::name);
  if (flow != program.flows.end() && digest_of(flow->into->endpoint) == part.target_digest &&
      flow->into->endpoint.options.texts("classes") == part.changes->classes) {
    return flow->into->endpoint;
  }
  Failure failure(codes::stale_plan,
                  fmt::format("the plan is for {}, and the script's `{}` now has another target or none",
                              part.changes->target, part.changes->sync));
  failure.hint = "give the same --set and environment as for the plan, or make a new plan";
  failure.status = ExitStatus::Refused;
  throw failure;
}

}  // namespace

std::vector<size_t> choose_syncs(const plan::Program& program, std::span<const std::string> names) {
  std::set<size_t> chosen;
  for (const std::string& name : names) {
    const size_t flow = find_flow(program, name);
    if (!program.flows[flow].sync)
      throw usage_error(fmt::format("`{}` is a flow, not a sync", name), "`tenon preview` shows its rows");
    chosen.insert(flow);
  }
  for (size_t flow = 0; names.empty() && flow < program.flows.size(); ++flow) {
    if (program.flows[flow].sync) chosen.insert(flow);
  }
  if (chosen.empty())
    throw usage_error("there is nothing to plan: the script has no sync", "`tenon preview` shows a flow's rows");
  return {chosen.begin(), chosen.end()};
}

Planned plan_syncs(const plan::Program& program, const std::vector<size_t>& syncs, Session& session) {
  session.syncs.only_plans = true;
  for (const size_t flow : syncs) session.syncs.open(program, flow);
  PlanEndpoints endpoints(program, session);
  const engine::Outcome outcome = engine::execute(program, syncs, endpoints, session.settings);
  if (outcome.failure) throw Failure(*outcome.failure);
  Planned planned;
  for (const engine::FlowOutcome& flow : outcome.flows) planned.rejected += flow.rejected;
  for (const size_t index : syncs) {
    const plan::Flow& flow = program.flows[index];
    const sync::Reconciler& reconciler = session.syncs.job_of(flow.name)->reconciler();
    planned.plan.parts.push_back({reconciler.changes(), digest_of(flow.into->endpoint), reconciler.news()});
  }
  return planned;
}

void apply_plan(const sync::SavedPlan& plan, const plan::Program& program, Session& session,
                std::vector<SyncOutcome>& outcomes) {
  std::deque<SyncState> states;
  std::vector<std::unique_ptr<sync::Target>> targets;
  std::vector<Delivery> deliveries;
  outcomes.resize(plan.parts.size());
  for (const sync::SavedPlan::Part& part : plan.parts) {
    const plan::Endpoint& endpoint = target_of(part, program);
    states.emplace_back(session.connectors.context().state_prefix, part.changes->sync);
    targets.push_back(session.connectors.of(endpoint).open_sync_target(endpoint));
    refuse_if_stale(*part.changes, *targets.back());
    if (std::optional<Failure> refusal = find_refusal(*part.changes, session.syncs.allowed_deletes))
      throw Failure(std::move(*refusal));
    deliveries.emplace_back(*targets.back(), part.changes, outcomes[deliveries.size()], true);
  }
  for (Delivery& delivery : deliveries) delivery.prepare();
  for (size_t index = 0; index < deliveries.size(); ++index) {
    deliveries[index].commit();
    states[index].remember(plan.parts[index].news);
  }
}

}  // namespace tenon::run
