#include "run/preview.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "plan/build.h"
#include "run/nowhere.h"
#include "run/pushdown/pushdown.h"
#include "run/source_endpoints.h"
#include "run/syncs/sync_job.h"
#include "sync/describe.h"
#include "values/json_printer.h"
#include "values/value_printer.h"

namespace tenon::run {
namespace {

/// A flow or source that can be shown.
struct Subject {
  std::string name;
  plan::Expr rows;
  /// With no name given, those of the highest rank are shown.
  int rank = 0;
};

std::vector<Subject> all_subjects(const plan::Program& program) {
  std::vector<Subject> subjects;
  for (uint32_t index = 0; const plan::Flow& flow : program.flows) {
    subjects.push_back(
        {flow.name, make_reference(plan::ExprKind::Flow, index++, flow.rows.type, flow.at), flow.into ? 2 : 1});
  }
  for (uint32_t index = 0; const auto& [name, endpoint] : program.sources) {
    subjects.push_back({name, make_reference(plan::ExprKind::Source, index++, Type::list(endpoint.row), endpoint.at)});
  }
  return subjects;
}

std::vector<Subject> choose_subjects(const plan::Program& program, std::span<const std::string> names) {
  std::vector<Subject> subjects = all_subjects(program);
  if (subjects.empty()) throw usage_error("there is nothing to show: the script has no source or flow");
  if (names.empty()) {
    const int highest = std::ranges::max_element(subjects, {}, &Subject::rank)->rank;
    std::erase_if(subjects, [&](const Subject& subject) { return subject.rank < highest; });
    return subjects;
  }
  std::vector<std::string> known;
  for (const Subject& subject : subjects) known.push_back(subject.name);
  std::vector<Subject> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(subjects, name, &Subject::name);
    if (found == subjects.end()) {
      throw usage_error(fmt::format("the script has no flow or source `{}`", name), did_you_mean(name, known));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

/// `from row in SUBJECT limit COUNT`, as a flow of its own, since other flows may need all of the subject's rows.
plan::Flow first_rows_of(const Subject& subject, size_t count) {
  const Location at = subject.rows.at;
  const Type& row = subject.rows.type.item();
  plan::Expr query = make_expression(plan::ExprKind::Query, subject.rows.type, at,
                                     make_reference(plan::ExprKind::Variable, 0, row, at));
  query.steps.push_back({"", at, plan::From{{"row", 0}, subject.rows}});
  query.steps.push_back({"", at, plan::Limit{plan::make_constant(Value::of_int(static_cast<int64_t>(count)), at)}});
  return {.name = subject.name,
          .at = at,
          .slot_count = 1,
          .rows = std::move(query),
          .into = plan::Target{{.row = row, .at = at}}};
}

/// Appends rows to a table as text.
class TableWriter final : public formats::Writer {
 public:
  TableWriter(Preview& table, const Type& row) : table_(&table), is_record_(row.is(Kind::Record)) {
    table.columns = columns_of(row);
  }

  std::unique_ptr<formats::BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {}

 private:
  class Block final : public formats::BlockWriter {
   public:
    explicit Block(TableWriter& writer) : table_(writer.table_), is_record_(writer.is_record_) {}

    void encode(const Column& rows, Arena& arena, Faults&) override {
      rows_.assign(rows.size, {});
      for (size_t index = 0; index < table_->columns.size(); ++index) {
        add_cells(table_->columns[index].type, is_record_ ? rows.field(index) : rows, arena);
      }
    }
    void write() override { std::ranges::move(rows_, std::back_inserter(table_->rows)); }
    void discard() override {}

   private:
    void add_cells(const Type& type, const Column& values, Arena& arena) {
      Faults faults;
      const Column& texts = type.is_nested() ? JsonPrinter(type).to_text(values, arena, faults)
                                             : ValuePrinter(type.with_options({})).to_text(values, arena);
      for (size_t row = 0; row < rows_.size(); ++row) {
        rows_[row].emplace_back();
        if (!texts.is_null(row)) rows_[row].back() = texts.texts()[row];
      }
      for (const Fault& fault : faults) rows_[fault.row].back() = fmt::format("({})", fault.message);
    }

    Preview* table_;
    bool is_record_;
    std::vector<Preview::Row> rows_;
  };

  Preview* table_ = nullptr;
  bool is_record_ = false;
};

bool is_sync(const plan::Program& program, const Subject& subject) {
  return subject.rows.kind == plan::ExprKind::Flow && program.flows[subject.rows.index].sync;
}

/// A row for each attribute that changes, and one for each entry that is deleted.
void add_changes(const sync::Changes& changes, size_t most_rows, Preview& table) {
  for (const char* name : {"event", "key", "attribute", "removed", "added", "rule"})
    table.columns.push_back({name, Kind::Text});
  const auto listed = [](const std::vector<std::string>& values) {
    return values.empty() ? std::nullopt : std::optional(fmt::format("{}", fmt::join(values, ", ")));
  };
  for (size_t index = 0; index < changes.all.size() && table.rows.size() < most_rows; ++index) {
    sync::Description change = describe(changes, changes.all[index]);
    if (change.kind == sync::Change::Kind::Delete || change.differences.empty())
      change.differences = {{.rule = change.rule}};
    for (const sync::Difference& each : change.differences) {
      table.rows.push_back({std::string(name_of(change.kind)), change.key, std::string(each.attribute),
                            listed(each.removed), listed(each.added), each.rule ? each.rule->title : ""});
    }
  }
}

class PreviewEndpoints final : public SourceEndpoints {
 public:
  using SourceEndpoints::SourceEndpoints;

  formats::Writer& target(size_t flow) override {
    if (program_.flows[flow].sync) return *session_.syncs.job_of(program_.flows[flow].name);
    return tables.at(flow);
  }
  formats::Writer& rejects(size_t) override { return nowhere_; }

  std::map<size_t, TableWriter> tables;

 private:
  Nowhere nowhere_;
};

}  // namespace

plan::Flow first_rows_of(const plan::Program& program, const std::string& name, size_t count) {
  return first_rows_of(choose_subjects(program, {&name, 1}).front(), count);
}

std::vector<Field> columns_of(const Type& row) {
  if (row.is(Kind::Record)) return row.fields();
  return {{"value", row}};
}

Previews preview(plan::Program program, std::span<const std::string> names, size_t row_count, Session& session) {
  const std::vector<Subject> subjects = choose_subjects(program, names);
  Previews previews{std::vector<Preview>(subjects.size())};
  PreviewEndpoints endpoints(program, session);
  std::vector<size_t> flows;
  for (size_t index = 0; index < subjects.size(); ++index) {
    previews.tables[index].name = subjects[index].name;
    if (is_sync(program, subjects[index])) continue;
    flows.push_back(program.flows.size());
    program.flows.push_back(first_rows_of(subjects[index], row_count + 1));
    endpoints.tables.try_emplace(flows.back(), previews.tables[index], subjects[index].rows.type.item());
  }
  session.syncs.only_plans = true;
  for (const Subject& subject : subjects) {
    if (!is_sync(program, subject) || session.syncs.job_of(subject.name)) continue;
    session.syncs.open(program, subject.rows.index);
    flows.push_back(subject.rows.index);
  }
  program = push_down(program, flows, session, true).program;
  engine::Outcome outcome = engine::execute(program, flows, endpoints, session.settings);
  previews.failure = std::move(outcome.failure);
  for (const engine::FlowOutcome& flow : outcome.flows) previews.rejected += flow.rejected;
  for (Preview& table : previews.tables) {
    if (SyncJob* job = session.syncs.job_of(table.name))
      add_changes(*job->reconciler().changes(), row_count + 1, table);
    table.has_more = table.rows.size() > row_count;
    if (table.has_more) table.rows.resize(row_count);
  }
  return previews;
}

}  // namespace tenon::run
