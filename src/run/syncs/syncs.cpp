#include "run/syncs/syncs.h"

#include <fmt/format.h>
#include <algorithm>

#include "plan/walk.h"
#include "run/selection.h"
#include "run/syncs/delivery.h"
#include "run/syncs/sync_job.h"
#include "run/syncs/sync_state.h"
#include "sync/codes.h"

namespace tenon::run {
namespace {

void refuse_if_unsafe(SyncJob& job, const Syncs& syncs) {
  std::optional<Failure> refusal = find_refusal(*job.reconciler().changes(), syncs.allowed_deletes);
  if (refusal && !syncs.only_plans) throw Failure(std::move(*refusal));
}

class SyncDestination final : public connect::Destination {
 public:
  SyncDestination(const Syncs& syncs, SyncJob& job, SyncState& state, SyncOutcome& outcome)
      : syncs_(syncs), job_(job), state_(state), outcome_(outcome) {}

  formats::Writer& writer() override { return job_; }
  bool is_direct() const override { return job_.target().is_direct(); }

  void prepare() override {
    // A feed that is followed has no last row.
    if (!job_.is_settled()) {
      job_.settle(false);
      refuse_if_unsafe(job_, syncs_);
    }
    delivery_.emplace(job_.target(), job_.reconciler().changes(), outcome_, syncs_.keeps_changes).prepare();
  }

  void commit() override {
    delivery_->commit();
    state_.remember(job_.reconciler().news());
  }

 private:
  const Syncs& syncs_;
  SyncJob& job_;
  SyncState& state_;
  SyncOutcome& outcome_;
  std::optional<Delivery> delivery_;
};

/// Whether a lost row could make a list or a total too short, where it would otherwise only be missing.
bool gathers_rows(const plan::Flow& flow) {
  return std::ranges::any_of(flow.rows.steps,
                             [](const plan::Step& step) { return std::holds_alternative<plan::Group>(step.action); });
}

/// Adds the flows whose rows reach the expression only as parts of a whole.
void add_gathered(const plan::Program& program, const plan::Expr& expression, bool is_gathered,
                  std::set<size_t>& flows) {
  if (expression.kind == plan::ExprKind::Global)
    add_gathered(program, program.globals[expression.index].value, true, flows);
  if (expression.kind == plan::ExprKind::Flow) {
    const plan::Flow& flow = program.flows[expression.index];
    if (is_gathered || gathers_rows(flow)) flows.insert(expression.index);
    add_gathered(program, flow.rows, is_gathered, flows);
  }
  for (const plan::Step& step : expression.steps) {
    const auto* join = std::get_if<plan::Join>(&step.action);
    if (join && join->kind == plan::JoinKind::Nest) add_gathered(program, join->input, true, flows);
    is_gathered |= std::holds_alternative<plan::Group>(step.action);
  }
  plan::for_each_child(expression, [&](const plan::Expr& child) { add_gathered(program, child, is_gathered, flows); });
}

}  // namespace

struct Syncs::Kept {
  SyncState state;
  SyncOutcome outcome;
  std::unique_ptr<SyncJob> job;
};

Syncs::Syncs(connect::Connectors& connectors) : connectors_(connectors) {}
Syncs::~Syncs() = default;

std::unique_ptr<connect::Destination> Syncs::open(const plan::Program& program, size_t index) {
  const plan::Flow& flow = program.flows[index];
  if (!kept_.contains(index)) {
    const bool needs_state = !only_plans || !flow.sync->watches.empty();
    kept_.emplace(index,
                  std::make_unique<Kept>(SyncState(needs_state ? connectors_.context().state_prefix : "", flow.name),
                                         SyncOutcome{index}));
  }
  Kept& kept = *kept_[index];
  const auto find_sync = [this](const std::string& name) {
    SyncJob* job = job_of(name);
    return job ? &job->reconciler() : nullptr;
  };
  connect::Connector& connector = connectors_.of(flow.into->endpoint);
  kept.job =
      std::make_unique<SyncJob>(flow, connector.open_sync_target(flow.into->endpoint),
                                connector.describe(flow.into->endpoint), kept.state.history(), find_sync, globals);
  return std::make_unique<SyncDestination>(*this, *kept.job, kept.state, kept.outcome);
}

SyncJob* Syncs::job_of(const std::string& name) {
  for (const auto& [index, kept] : kept_) {
    if (kept->job && kept->job->flow().name == name) return kept->job.get();
  }
  return nullptr;
}

bool Syncs::has_all_rows(const plan::Program& program, size_t index, const engine::Outcome& outcome) const {
  const plan::Flow& flow = program.flows[index];
  const std::set<size_t> feeding = find_reach(program, {&index, 1}).flows;
  std::set<size_t> gathered;
  add_gathered(program, {.kind = plan::ExprKind::Flow, .index = static_cast<uint32_t>(index)}, false, gathered);
  plan::for_each_formula(flow, [&](const plan::Expr& formula) { add_gathered(program, formula, true, gathered); });
  uint64_t rejected = 0;
  for (const engine::FlowOutcome& each : outcome.flows) {
    if (!feeding.contains(each.flow) || each.rejected == 0) continue;
    rejected += each.rejected;
    if (!gathered.contains(each.flow)) continue;
    Failure failure = each.error.value_or(Failure({}, ""));
    failure.code = codes::incomplete_source;
    failure.message = fmt::format("`{}` groups its rows, so a rejected one would leave a group incomplete: {}",
                                  flow.name, failure.message);
    throw failure;
  }
  const auto is_for_leavers = [](const plan::Sync::Rule& rule) { return (rule.events & plan::Sync::Delete) != 0; };
  const auto& warn = connectors_.context().warn;
  if (rejected > 0 && warn && !flow.sync->is_feed && std::ranges::any_of(flow.sync->rules, is_for_leavers)) {
    warn(fmt::format("`{}` runs no `on delete` rule, since {} rejected and may stand for what is missing", flow.name,
                     rejected == 1 ? "1 row was" : fmt::format("{} rows were", fmt::group_digits(rejected))));
  }
  return rejected == 0;
}

void Syncs::settle(const plan::Program& program, engine::Outcome& outcome) {
  for (engine::FlowOutcome& flow : outcome.flows) {
    SyncJob* job = kept_.contains(flow.flow) ? kept_[flow.flow]->job.get() : nullptr;
    if (!job || job->is_settled()) continue;
    try {
      job->settle(has_all_rows(program, flow.flow, outcome));
      refuse_if_unsafe(*job, *this);
    } catch (const Failure& failure) {
      outcome.failure = flow.error = failure;
      return;
    }
  }
}

std::vector<SyncOutcome> Syncs::outcomes() const {
  std::vector<SyncOutcome> outcomes;
  for (const auto& [index, kept] : kept_) outcomes.push_back(kept->outcome);
  return outcomes;
}

}  // namespace tenon::run
