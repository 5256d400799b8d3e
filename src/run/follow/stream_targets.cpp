#include "run/follow/stream_targets.h"

#include <algorithm>

#include "connect/follow/same_header.h"
#include "plan/endless.h"
#include "run/selection.h"

namespace tenon::run {

StreamTargets::StreamTargets(const plan::Program& program, const std::vector<size_t>& flows, Session& session,
                             CheckpointFile& file)
    : program_(program), file_(file) {
  for (const size_t flow : find_reach(program, flows).flows) {
    if (std::ranges::count(flows, flow)) add(flow, false, session);
    if (program.flows[flow].rejects) add(flow, true, session);
  }
  resumed_ = file.load([&](const std::string& name) -> std::optional<int64_t> {
    for (Target& target : targets_) {
      if (const std::optional<int64_t> mark = target.connector.read_mark(target.endpoint, name)) return mark;
    }
    return std::nullopt;
  });
  number_ = resumed_.number;
  for (Target& target : targets_) {
    target.keeps_marks = target.connector.read_mark(target.endpoint, resumed_.mark_name).has_value();
  }
  files_.emplace(file.journal_path(), number_, resumed_.file_lengths);
  // The files now agree with this checkpoint, and their journal starts afresh.
  resumed_.file_lengths.clear();
  file.save(resumed_, false);
  files_->advance(number_, true);
  for (Target& target : targets_) {
    if (target.rolls) connect::refuse_other_header(target.endpoint);
    target.writer.open();
  }
}

void StreamTargets::add(size_t flow, bool holds_rejects, Session& session) {
  const plan::Flow& plan = program_.flows[flow];
  const plan::Endpoint& endpoint = (holds_rejects ? plan.rejects : plan.into)->endpoint;
  connect::Connector& connector = session.connectors.of(endpoint);
  connect::FileConnector& files = session.connectors.files();
  const bool rolls = plan::is_endless(program_, plan.rows);
  const bool is_sync = plan.sync && !holds_rejects;
  const std::function open = [this, &endpoint, &connector, &files, &session, flow, is_sync, rolls] {
    if (is_sync) return session.syncs.open(program_, flow);
    if (&connector != &files) return connector.open_target(endpoint);
    return rolls ? files.open_target(endpoint, *files_) : files.open_target(endpoint, whole_files_);
  };
  targets_.emplace_back(TargetOutcome{flow, holds_rejects, connector.describe(endpoint), true}, endpoint, connector,
                        rolls, false, open);
}

formats::Writer& StreamTargets::writer(size_t flow, bool holds_rejects) {
  return std::ranges::find_if(targets_,
                              [&](const Target& target) {
                                return target.outcome.flow == flow && target.outcome.holds_rejects == holds_rejects;
                              })
      ->writer;
}

void StreamTargets::open_for_round() {
  for (Target& target : targets_) {
    if (target.rolls) target.writer.open();
  }
}

void StreamTargets::commit(Checkpoint checkpoint, Commit kind) {
  checkpoint.mark_name = resumed_.mark_name;
  checkpoint.number = ++number_;
  std::vector<Target*> marked;
  for (Target& target : targets_) {
    if (!target.writer.is_open()) continue;
    target.writer.prepare();
    target.keeps_marks ? marked.push_back(&target) : target.writer.commit();
  }
  if (!marked.empty()) marked[0]->connector.write_mark(marked[0]->endpoint, checkpoint.mark_name, number_);
  if (kind != Commit::Last) checkpoint.file_lengths = files_->lengths();
  if (kind == Commit::Quick) {
    file_.jot(checkpoint);
  } else {
    files_->sync();
    file_.save(checkpoint, !marked.empty());
  }
  for (Target* target : marked) target->writer.commit();
  files_->advance(number_, kind != Commit::Quick);
}

bool StreamTargets::allows_quick_commit() const { return std::ranges::none_of(targets_, &Target::keeps_marks); }

size_t StreamTargets::rotation_size() const {
  int64_t least = INT64_MAX;
  for (const Target& target : targets_)
    least = std::min(least, target.endpoint.options.number("rotate").value_or(least));
  return static_cast<size_t>(least);
}

std::vector<TargetOutcome> StreamTargets::outcomes(bool counts_kept) const {
  std::vector<TargetOutcome> outcomes;
  for (const Target& target : targets_) {
    outcomes.push_back(target.outcome);
    if (counts_kept) outcomes.back().rows_kept = target.writer.rows_kept();
  }
  return outcomes;
}

}  // namespace tenon::run
