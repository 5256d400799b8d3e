#include "run/tests.h"

#include <fmt/format.h>
#include <map>

#include "base/single_line.h"
#include "plan/optimize.h"
#include "run/codes.h"
#include "run/differences.h"
#include "run/nowhere.h"
#include "run/pushdown/split_flow.h"
#include "run/syncs/rehearsals.h"

namespace tenon::run {
namespace {

using Verdict = TestOutcome::Verdict;

/// Keeps the last row that it is given.
class RowKeeper final : public formats::Writer {
 public:
  explicit RowKeeper(Type type) : type_(std::move(type)) {}

  std::unique_ptr<formats::BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {}

  Value row;

 private:
  class Block final : public formats::BlockWriter {
   public:
    explicit Block(RowKeeper& keeper) : keeper_(keeper) {}

    void encode(const Column& rows, Arena&, Faults&) override { rows_ = &rows; }
    void write() override {
      if (rows_->size > 0) keeper_.row = Value(keeper_.type_, *rows_, rows_->size - 1);
    }
    void discard() override {}

   private:
    RowKeeper& keeper_;
    const Column* rows_ = nullptr;
  };

  Type type_;
};

class TestEndpoints final : public engine::Endpoints {
 public:
  TestEndpoints(const plan::Program& program, Session& session)
      : program_(program), session_(session), rehearsals_(program, session.settings) {}

  /// A test's only sources are a sync's entries and an example's own SQL.
  std::unique_ptr<formats::Reader> open_source(size_t source, const Usage& usage) override {
    if (std::unique_ptr<formats::Reader> entries = rehearsals_.open_result(source)) return entries;
    const plan::Endpoint& query = program_.sources[source].endpoint;
    if (!query.connection) throw Failure(codes::test_failed, "a test reads no file");
    return session_.connectors.databases().open_source(query, usage);
  }
  formats::Writer& target(size_t flow) override { return claims.at(flow); }
  formats::Writer& rejects(size_t) override { return nowhere_; }
  void warn(const std::string&) override {}

  std::map<size_t, RowKeeper> claims;

 private:
  const plan::Program& program_;
  Session& session_;
  Rehearsals rehearsals_;
  Nowhere nowhere_;
};

/// Why a claim's row says that it does not hold.
std::vector<std::string> explain_claim(const syntax::Tree& tree, const syntax::Node& claim, const Value& row) {
  const Column& holds = row.column().field(0);
  if (row.type().fields().size() == 1) return {holds.is_null(0) ? "it is null, not true" : "it is false"};
  const std::string name = single_line(tree.text(*claim.value()->children[0]));
  std::vector<std::string> differences =
      describe_differences(name, row.type().fields()[1].type, row.column().field(1), row.column().field(2));
  if (differences.empty()) differences.emplace_back("`==` is never true of null: write `is null`");
  return differences;
}

void run_claim(const syntax::Tree& tree, const syntax::Node& claim, const plan::Program& program, size_t flow,
               Session& session, TestOutcome& outcome) {
  Value row;
  std::optional<Failure> failure;
  try {
    TestEndpoints endpoints(program, session);
    endpoints.claims.try_emplace(flow, program.flows[flow].rows.type.item());
    failure = engine::execute(program, {flow}, endpoints, session.settings).failure;
    row = endpoints.claims.at(flow).row;
  } catch (const Failure& of_a_sync) {
    failure = of_a_sync;
  }
  TestOutcome::Problem problem{{codes::test_failed, tree.location(*claim.value()), outcome.title + " failed"}};
  if (failure) {
    problem.details = {fmt::format("{}: {}", failure->code.id, failure->message)};
    if (!failure->trace.empty()) problem.details.push_back("in " + failure->trace);
    problem.diagnostic.hint = failure->hint;
  } else if (row.column().field(0).bools()[0]) {
    return;
  } else {
    problem.details = explain_claim(tree, claim, row);
  }
  outcome.problems.push_back(std::move(problem));
}

TestOutcome run_test(const project::Scope& script, const syntax::Node& node, Session& session) {
  const bool is_example = node.kind == syntax::Kind::Example;
  TestOutcome outcome{is_example ? fmt::format("example of `{}`", node.parent->name) : "test " + quote_value(node.name),
                      script.tree().location(node)};
  check::TestProgram test = check::lower_test(script, session.environment, node);
  for (Diagnostic& diagnostic : test.diagnostics) {
    if (diagnostic.severity == Severity::Error) outcome.problems.push_back({std::move(diagnostic)});
  }
  if (test.program) {
    plan::optimize(*test.program);
    const auto claims = is_example ? std::vector{&node} : node.all(syntax::Kind::Expect);
    for (size_t i = 0; i < claims.size(); ++i) {
      run_claim(script.tree(), *claims[i], *test.program, test.claims[i], session, outcome);
    }
  } else if (outcome.problems.empty() && !test.needs_database) {
    outcome.problems.push_back({{codes::test_failed, outcome.at, outcome.title + " needs a param that has no value",
                                 "add `given $NAME = …` for each param that a type or field name depends on"}});
  }
  outcome.verdict = !outcome.problems.empty() ? Verdict::Failed : test.program ? Verdict::Passed : Verdict::Skipped;
  return outcome;
}

TestOutcome run_example_in(const std::shared_ptr<const plan::Connection>& database, const project::Scope& script,
                           const syntax::Node& example, Session& session) {
  const sql::Dialect* dialect = sql::find_dialect(database->kind);
  TestOutcome outcome{fmt::format("example of `{}` in {}", example.parent->name, dialect->title),
                      script.tree().location(example), Verdict::Skipped};
  check::Environment environment = session.environment;
  environment.runs_as_sql = true;
  check::TestProgram test = check::lower_test(script, environment, example);
  if (!test.program) return outcome;
  plan::Program& program = *test.program;
  plan::optimize(program);
  const size_t claim = test.claims[0];
  try {
    const plan::Flow& flow = program.flows[claim];
    install(split_flow(program, flow, flow.rows.steps.size() + 1, {dialect, session.settings.now}), program, claim,
            "example", database);
  } catch (const sql::Refusal& refusal) {
    outcome.refusal = refusal.reason;
    return outcome;
  }
  run_claim(script.tree(), example, program, claim, session, outcome);
  outcome.verdict = outcome.problems.empty() ? Verdict::Passed : Verdict::Failed;
  return outcome;
}

}  // namespace

std::vector<TestOutcome> run_tests(const project::Scope& script, Session& session,
                                   const std::shared_ptr<const plan::Connection>& database) {
  std::vector<TestOutcome> outcomes;
  for (const syntax::Node* declaration : script.tree().root().children) {
    if (declaration->kind == syntax::Kind::Test) outcomes.push_back(run_test(script, *declaration, session));
    for (const syntax::Node* example : declaration->all(syntax::Kind::Example)) {
      outcomes.push_back(run_test(script, *example, session));
      if (database && outcomes.back().verdict == Verdict::Skipped) outcomes.pop_back();
      if (database) outcomes.push_back(run_example_in(database, script, *example, session));
    }
  }
  return outcomes;
}

}  // namespace tenon::run
