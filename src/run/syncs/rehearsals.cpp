#include "run/syncs/rehearsals.h"

#include <algorithm>

#include "run/nowhere.h"
#include "run/syncs/sync_job.h"
#include "sync/rehearsal.h"

namespace tenon::run {
namespace {

class OneBlock final : public formats::Reader {
 public:
  explicit OneBlock(const Column& rows) : rows_(rows) {}

  std::unique_ptr<formats::BlockReader> make_block_reader() override { return std::make_unique<Block>(*this); }

 private:
  struct Block final : formats::BlockReader {
    explicit Block(OneBlock& reader) : reader(reader) {}

    bool fetch() override { return !std::exchange(reader.is_read_, true); }
    formats::Decoded decode(Arena&) override { return {&reader.rows_}; }
    formats::Origins origins(Arena&) override { return {}; }

    OneBlock& reader;
  };

  const Column& rows_;
  bool is_read_ = false;
};

class RehearsalEndpoints final : public engine::Endpoints {
 public:
  explicit RehearsalEndpoints(const plan::Program& program) {
    const auto find_sync = [this](const std::string& name) -> sync::Reconciler* {
      for (auto& [index, job] : jobs) {
        if (job.flow().name == name) return &job.reconciler();
      }
      return nullptr;
    };
    for (size_t index = 0; index < program.flows.size(); ++index) {
      const plan::Flow& flow = program.flows[index];
      if (!flow.sync) continue;
      jobs.try_emplace(index, flow, std::make_unique<sync::GivenTarget>(flow), "what the sync is given", history_,
                       find_sync, globals_);
      flows.push_back(index);
    }
  }

  std::unique_ptr<formats::Reader> open_source(size_t, const Usage&) override {
    throw std::logic_error("a sync reads no sync");
  }
  formats::Writer& target(size_t flow) override { return jobs.at(flow); }
  formats::Writer& rejects(size_t) override { return nowhere_; }
  void warn(const std::string&) override {}
  void share(engine::Context& globals) override { globals_ = &globals; }
  void conclude(engine::Outcome& outcome) override {
    const bool has_all_rows = std::ranges::none_of(outcome.flows, &engine::FlowOutcome::rejected);
    for (auto& [index, job] : jobs) job.settle(has_all_rows);
  }

  std::map<size_t, SyncJob> jobs;
  std::vector<size_t> flows;

 private:
  Nowhere nowhere_;
  sync::History history_;
  engine::Context* globals_ = nullptr;
};

}  // namespace

Rehearsals::Rehearsals(const plan::Program& program, const engine::Settings& settings) {
  RehearsalEndpoints endpoints(program);
  if (endpoints.flows.empty()) return;
  if (const auto failure = engine::execute(program, endpoints.flows, endpoints, settings).failure)
    throw Failure(*failure);
  for (auto& [index, job] : endpoints.jobs) {
    results_[*job.flow().sync->result_source] =
        &static_cast<sync::GivenTarget&>(job.target()).entries_after(*job.reconciler().changes(), arena_);
  }
}

std::unique_ptr<formats::Reader> Rehearsals::open_result(size_t source) const {
  return results_.contains(source) ? std::make_unique<OneBlock>(*results_.at(source)) : nullptr;
}

}  // namespace tenon::run
