#include "run/execute.h"

#include <algorithm>
#include <chrono>
#include <map>

#include "base/codes.h"
#include "engine/codes.h"
#include "plan/endless.h"
#include "run/follow/follow.h"
#include "run/pushdown/pushdown.h"
#include "run/selection.h"
#include "run/source_endpoints.h"

namespace tenon::run {
namespace {

class Run final : public SourceEndpoints {
 public:
  Run(const PushedProgram& pushed, const std::vector<size_t>& flows, Session& session)
      : SourceEndpoints(pushed.program, session), flows_(flows), engine_flows_(flows) {
    for (const auto& [flow, placement] : pushed.placements)
      if (placement.insert) inserts_[flow] = &*placement.insert;
    std::erase_if(engine_flows_, [&](size_t flow) { return inserts_.contains(flow); });
    reach_ = find_reach(program_, engine_flows_);
    reach_.flows.insert(flows.begin(), flows.end());
    // PostgreSQL takes each block as one statement, and idles between two.
    const auto loads_postgres = [&](size_t flow) {
      const plan::Endpoint& target = program_.flows[flow].into->endpoint;
      return target.format == "table" && target.connection->kind == "postgres";
    };
    if (std::ranges::any_of(engine_flows_, loads_postgres)) session.connectors.context().block_size *= 8;
  }

  Result perform() {
    try {
      const std::optional<uint64_t> size = measure_sources();
      if (session_.on_start) session_.on_start(size);
      open_targets();
      static_cast<engine::Outcome&>(result_) = engine::execute(program_, engine_flows_, *this, session_.settings);
      // A read that the interruption cut short is not the cause.
      if (result_.failure && result_.failure->code == codes::cannot_read) throw_if_interrupted();
      if (!result_.failure) run_inserts();
      if (!result_.failure) commit_targets();
    } catch (const Failure& failure) {
      record(failure);
    }
    for (size_t index = 0; index < destinations_.size(); ++index)
      result_.targets[index].rows_kept = destinations_[index]->rows_kept();
    return std::move(result_);
  }

  formats::Writer& target(size_t flow) override { return writer_of(flow, false); }
  formats::Writer& rejects(size_t flow) override { return writer_of(flow, true); }

 private:
  std::optional<uint64_t> measure_sources() {
    std::optional<uint64_t> total = 0;
    for (const size_t source : reach_.sources) {
      const plan::Endpoint& endpoint = program_.sources[source].endpoint;
      const std::optional<uint64_t> size = session_.connectors.of(endpoint).source_size(endpoint);
      total = total && size ? std::optional(*total + *size) : std::nullopt;
    }
    return total;
  }

  void open_targets() {
    for (const size_t index : reach_.flows) {
      const plan::Flow& flow = program_.flows[index];
      at_fault_ = index;
      if (std::ranges::count(flows_, index)) open_target(flow.into->endpoint, index, false);
      if (flow.rejects) open_target(flow.rejects->endpoint, index, true);
    }
    at_fault_.reset();
  }

  void open_target(const plan::Endpoint& endpoint, size_t flow, bool holds_rejects) {
    connect::Connector& connector = session_.connectors.of(endpoint);
    const bool is_sync = program_.flows[flow].sync && !holds_rejects;
    destinations_.push_back(is_sync ? session_.syncs.open(program_, flow) : connector.open_target(endpoint));
    result_.targets.push_back({flow, holds_rejects, connector.describe(endpoint), destinations_.back()->is_direct()});
    writers_[{flow, holds_rejects}] = &destinations_.back()->writer();
  }

  formats::Writer& writer_of(size_t flow, bool holds_rejects) const { return *writers_.at({flow, holds_rejects}); }

  void run_inserts() {
    for (size_t index = 0; index < destinations_.size(); ++index) {
      const size_t flow = result_.targets[index].flow;
      if (!inserts_.contains(flow)) continue;
      auto outcome = std::ranges::lower_bound(result_.flows, flow, {}, &engine::FlowOutcome::flow);
      if (outcome == result_.flows.end() || outcome->flow != flow)
        outcome = result_.flows.insert(outcome, {.flow = flow});
      at_fault_ = flow;
      const auto start = std::chrono::steady_clock::now();
      outcome->read = outcome->written = run_insert(*inserts_[flow], *destinations_[index], session_);
      outcome->seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }

  void commit_targets() {
    const auto start = std::chrono::steady_clock::now();
    for (size_t index = 0; index < destinations_.size(); ++index) {
      at_fault_ = result_.targets[index].flow;
      destinations_[index]->prepare();
    }
    // A producer that the same Ctrl-C ended looks like the end of the input.
    at_fault_.reset();
    throw_if_interrupted();
    for (size_t index = 0; index < destinations_.size(); ++index) {
      at_fault_ = result_.targets[index].flow;
      destinations_[index]->commit();
      result_.targets[index].committed = true;
    }
    session_.connectors.confirm();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    for (engine::FlowOutcome& flow : result_.flows) flow.seconds += elapsed.count();
  }

  void throw_if_interrupted() const {
    if (session_.settings.interrupted && *session_.settings.interrupted) {
      throw Failure(codes::interrupted, "the run was interrupted");
    }
  }

  void record(const Failure& failure) {
    result_.failure = failure;
    if (result_.flows.empty())
      for (const size_t flow : reach_.flows) result_.flows.push_back({.flow = flow});
    for (engine::FlowOutcome& flow : result_.flows)
      if (!at_fault_ || flow.flow == at_fault_) flow.error = failure;
  }

  const std::vector<size_t>& flows_;
  /// The flows that are one statement in a database, and the others.
  std::map<size_t, const sql::Translation*> inserts_;
  std::vector<size_t> engine_flows_;
  Reach reach_;
  Result result_;
  /// One for each of the result's targets.
  std::vector<std::unique_ptr<connect::Destination>> destinations_;
  std::map<std::pair<size_t, bool>, formats::Writer*> writers_;
  /// The flow whose target is being worked on.
  std::optional<size_t> at_fault_;
};

}  // namespace

Result execute(const plan::Program& program, const std::vector<size_t>& flows, Session& session) {
  std::vector<size_t> ending;
  std::vector<size_t> endless;
  for (const size_t flow : flows)
    (plan::is_endless(program, program.flows[flow].rows) ? endless : ending).push_back(flow);
  if (!endless.empty() && session.pushdown == Pushdown::Require) {
    throw as_failure({"it follows its source"}, program.flows[endless[0]], "a database");
  }
  Result result = ending.empty() ? Result() : Run(push_down(program, ending, session), ending, session).perform();
  result.syncs = session.syncs.outcomes();
  if (result.failure || endless.empty()) return result;
  Result followed = follow(program, endless, session);
  result.failure = std::move(followed.failure);
  result.syncs = session.syncs.outcomes();
  std::ranges::move(followed.flows, std::back_inserter(result.flows));
  std::ranges::move(followed.targets, std::back_inserter(result.targets));
  return result;
}

}  // namespace tenon::run
