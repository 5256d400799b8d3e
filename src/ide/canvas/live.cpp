#include "ide/canvas/live.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/usage_error.h"
#include "check/declarations.h"
#include "check/type_parts.h"
#include "ide/binders.h"
#include "ide/call_graph.h"
#include "ide/canvas/job.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/rehearsal.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/wiring.h"
#include "io/input_file.h"

namespace tenon::ide::canvas {
namespace {

constexpr size_t most_rows = 50;
constexpr size_t most_probes = 5000;
constexpr size_t rows_in_test = 5;
constexpr size_t longest_value = 200;
const std::string probe_flow = "tenon_probe_";

/// Spaces take the node's place, so that line numbers stay true.
void blank(std::string& text, Span span) {
  std::replace_if(
      text.begin() + span.begin, text.begin() + span.end, [](char byte) { return byte != '\n'; }, ' ');
}

/// The declarations of the file that this one reads, directly or not.
void find_needs(const project::Scope& file, const Node& declaration, std::set<const Node*>& needs) {
  if (!needs.insert(&declaration).second) return;
  syntax::walk(declaration, [&](const Node& node) {
    const bool may_name = node.kind == Syntax::Call || node.kind == Syntax::NamedType ||
                          node.kind == Syntax::ParamName || (node.kind == Syntax::Name && !binder_of(node));
    if (!may_name) return;
    for (const Node* other : file.tree().root().children) {
      if (other->name == node.name && other->kind != Syntax::Test) find_needs(file, *other, needs);
    }
  });
}

/// The file without its tests, and without what has a mistake and is not needed.
std::string text_for(const project::Scope& file, const Node& declaration, const Diagnostics& mistakes) {
  std::set<const Node*> needs;
  find_needs(file, declaration, needs);
  const auto is_wrong = [&](const Node& node) {
    return node.damaged || std::ranges::any_of(mistakes, [&](const Diagnostic& mistake) {
             return mistake.at.file == &file.file() && contains(node.span, mistake.at.span);
           });
  };
  std::string text = file.file().text();
  for (const Node* node : file.tree().root().children) {
    const bool runs = node->kind == Syntax::Test || node->kind == Syntax::Flow || node->kind == Syntax::Sync;
    if (!needs.contains(node) && node->kind != Syntax::Library && (runs || is_wrong(*node))) blank(text, node->span);
    for (const Node* example : node->all(Syntax::Example)) blank(text, example->span);
  }
  return text;
}

Failure why_not(const Rehearsal& rehearsal) {
  const auto error = std::ranges::find(rehearsal.diagnostics(), Severity::Error, &Diagnostic::severity);
  if (error == rehearsal.diagnostics().end()) {
    return rehearsal.failure.value_or(usage_error("a source's fields are not known yet", "give it a sample"));
  }
  Failure failure(error->code, error->message);
  failure.hint = error->hint;
  return failure;
}

std::string sample_input(const Sheet& sheet, const Node& parameter, size_t index) {
  std::string example;
  for (const Node* line : sheet.declaration().all(Syntax::Example)) {
    syntax::walk(*line, [&](const Node& call) {
      if (!example.empty() || call.kind != Syntax::Call || call.short_name() != sheet.view().name) return;
      if (index < call.children.size() && call.children[index]->name.empty())
        example = sheet.text(*call.children[index]);
    });
  }
  if (!example.empty()) return example;
  if (parameter.value()) return std::string(sheet.text(*parameter.value()));
  const Type type = sheet.type_of(&parameter);
  return type.is(Kind::Text) ? syntax::spell_string(parameter.name) : type.is_number() ? "1" : "null";
}

/// A flow whose rows have a field for each thing on the canvas that has a value.
class Probes {
 public:
  Probes(const Sheet& sheet, const Inputs& inputs) : sheet_(sheet) {
    const Node& declaration = sheet.declaration();
    if (declaration.kind == Syntax::Function) steps_ = "from tenon_row_ in [1]\n";
    for (size_t index = 0; const Node* step : declaration.children) {
      if (step == sheet.focus() && declaration.kind != Syntax::Function) break;
      if (step->is_step() && step->kind != Syntax::Map && !is_loose(*step))
        steps_ += fmt::format("{}\n", sheet.text(*step));
      if (step->kind != Syntax::Parameter) continue;
      const auto given = inputs.find(std::string(step->name));
      const bool is_given = given != inputs.end() && !given->second.empty();
      steps_ += fmt::format("let {} = {}\n", step->name,
                            is_given ? checked_expression(given->second) : sample_input(sheet, *step, index));
      arguments_.emplace_back(step->name);
      ++index;
    }
    for (const Part& part : sheet.parts()) {
      if (members_.size() < most_probes) add(part);
    }
  }

  std::string flow() const {
    return fmt::format("\nflow {} {{\n{}limit {}\nmap {{\n{}\n}}\n}}\n", probe_flow, steps_, most_rows,
                       fmt::join(members_, "\n"));
  }

  /// For a function, a flow of its one result; for a sync, of the rows that reach its rules.
  std::string result_flow(const std::string& name) const {
    const View& view = sheet_.view();
    if (view.kind == Syntax::Sync) return fmt::format("\nflow {} {{\n{}}}\n", name, steps_);
    return fmt::format("\nflow {} {{\n{}map {{ result: {}({}) }}\n}}\n", name, steps_, view.name,
                       fmt::join(arguments_, ", "));
  }

  void read(const Value& row, Live& live) const {
    std::vector<std::optional<std::string>> shown;
    for (const Field& field : row.type().fields()) {
      shown.push_back(show_value(field.type, row.column().field(shown.size()), 0, longest_value));
    }
    for (const auto& [part, index] : parts_) live.values.emplace_back(part->id, shown[index]);
  }

 private:
  bool is_showable(const Type& type) const { return check::is_sound(type) && !check::has_part(type, &Type::is_lazy); }

  void add(const Part& part) {
    const bool sees_rule_names = sheet_.view().kind == Syntax::Sync && sheet_.view().step.empty();
    if (part.sort == Sort::Source) {
      const Part* root = &part;
      while (root->parent) root = root->parent;
      const bool is_bound = is_binder(*root->owner) || root->owner->kind == Syntax::Param;
      if (is_bound && !part.is_missing && part.children.empty() && is_showable(part.type))
        probe(part, spell_source(part, {}));
    } else if (part.sort == Sort::Box || part.sort == Sort::Target) {
      if (!part.node || part.record() || !is_showable(sheet_.type_of(part.node))) return;
      if (sees_rule_names && reads_rule_names(*part.node)) return;
      probe(part, within_loops(part));
    }
  }

  /// `existing`, `event` and their like have values only in a plan.
  bool reads_rule_names(const Node& expression) const {
    bool reads = false;
    syntax::walk(expression, [&](const Node& node) {
      const Node* binder = node.kind == Syntax::Name ? binder_of(node) : nullptr;
      reads |= node.kind == Syntax::Name &&
               (binder ? binder->parent->kind == Syntax::Rule : !check::find_value_declaration(sheet_.scope(), node));
      reads |= node.kind == Syntax::Call && (node.name == "changed" || node.name == "dn_of" || node.name == "unique");
    });
    return reads;
  }

  std::string within_loops(const Part& part) const {
    std::string text(sheet_.text(*part.node));
    for (const Part* loop = part.loop; loop; loop = loop->loop) {
      std::string steps;
      for (const Node* step : loop->node->children) {
        if (step->span.end <= part.node->span.begin) steps += fmt::format("{} ", sheet_.text(*step));
      }
      text = fmt::format("first({}map {})", steps, text);
    }
    return text;
  }

  void probe(const Part& part, const std::string& expression) {
    const auto [known, is_new] = indexes_.try_emplace(expression, members_.size());
    if (is_new) members_.push_back(fmt::format("p{}: try({})", members_.size(), expression));
    parts_.emplace_back(&part, known->second);
  }

  const Sheet& sheet_;
  std::string steps_;
  std::vector<std::string> arguments_;
  std::vector<std::string> members_;
  std::unordered_map<std::string, size_t> indexes_;
  std::vector<std::pair<const Part*, size_t>> parts_;
};

void fill_table(const Type& row, const std::vector<Value>& rows, run::Preview& table) {
  const bool is_record = row.is(Kind::Record);
  table.columns = run::columns_of(row);
  table.has_more = rows.size() > most_rows;
  for (const Value& value : std::span(rows).first(std::min(rows.size(), most_rows))) {
    run::Preview::Row& cells = table.rows.emplace_back();
    for (const Field& column : table.columns) {
      cells.push_back(show_value(column.type, is_record ? value.column().field(cells.size()) : value.column(), 0));
    }
  }
}

/// False if the text does not check, or its run fails.
bool rehearse_result(const Sheet& sheet, run::Session& session, std::string text, const std::string& flow, Live& live) {
  Rehearsal rehearsal(sheet.workspace(), sheet.file(), std::move(text), session);
  if (!rehearsal.compile({flow})) return live.failures.push_back(why_not(rehearsal)), false;
  const std::vector<Value>& rows = rehearsal.want_rows(flow, most_rows + 1);
  const std::string* output = rehearsal.want_text(flow, most_rows);
  const Type row = rehearsal.row_type(flow);
  live.format = rehearsal.format_of(flow);
  rehearsal.run();
  if (rehearsal.failure) live.failures.push_back(*rehearsal.failure);
  live.table = {};
  fill_table(row, rows, live.table);
  if (output && !output->empty()) live.output = *output;
  live.rejected = rehearsal.rejected;
  live.is_partial = rehearsal.is_partial;
  return !rehearsal.failure;
}

std::string spell_rows(const Type& row, const Column& rows, Range range) {
  std::string text;
  for (size_t index = range.begin; index < range.end(); ++index)
    text += fmt::format("    {},\n", spell_value(row, rows, index));
  return text;
}

std::string in_brackets(const std::string& lines) { return lines.empty() ? "[]" : fmt::format("[\n{}  ]", lines); }

}  // namespace

Live preview(const Sheet& sheet, run::Session& session, const Diagnostics& mistakes, size_t record,
             const Inputs& inputs) {
  const View& view = sheet.view();
  const Node& declaration = *sheet.file().declared(view.kind, view.name);
  Live live;
  if (declaration.damaged) return live.failures.push_back(syntax_failure(sheet.file())), live;
  const Probes probes(sheet, inputs);
  const std::string whole = text_for(sheet.file(), declaration, mistakes);
  std::string rest = whole;
  if (view.kind != Syntax::Function) blank(rest, declaration.span);

  if (view.kind != Syntax::Flow) {
    rehearse_result(sheet, session, rest + probes.result_flow(probe_flow), probe_flow, live);
  } else if (const Node* into = declaration.child(Syntax::Into);
             !rehearse_result(sheet, session, whole, view.name, live) && into) {
    // The rows are worth seeing while they do not fit the target yet.
    std::string without_target = whole;
    blank(without_target, into->span);
    const std::string format = live.format;
    rehearse_result(sheet, session, std::move(without_target), view.name, live);
    live.format = format;
    live.failures.resize(1, live.failures.front());
  }

  std::string flow = probes.flow();
  if (declaration.child(Syntax::Rejects)) flow.insert(flow.size() - 2, "rejects into csv(\"-\")\n");
  Rehearsal values(sheet.workspace(), sheet.file(), rest + flow, session);
  if (!values.compile({probe_flow})) return live;
  const std::vector<Value>& rows = values.want_rows(probe_flow, most_rows);
  values.run();
  live.records = rows.size();
  if (!rows.empty()) probes.read(rows[std::min(record, rows.size() - 1)], live);
  return live;
}

Sample read_sample(project::Workspace& workspace, const project::Scope& file, run::Session& session,
                   const Diagnostics& mistakes, const std::string& source) {
  const Node* declaration = file.declared(Syntax::Source, source);
  if (!declaration) throw usage_error("there is no source " + quote_value(source));
  Rehearsal rehearsal(workspace, file, text_for(file, *declaration, mistakes), session);
  if (!rehearsal.compile({source})) throw why_not(rehearsal);
  const plan::Endpoint& endpoint =
      std::ranges::find(rehearsal.program().sources, source, &plan::Source::name)->endpoint;
  if (!endpoint.path.empty() && endpoint.format != "xlsx") {
    const std::string path = io::expand_path(endpoint.path).front();
    if (connect::is_stream(path) || !std::filesystem::exists(path)) return {endpoint.format, "", true};
    std::string text = excerpt(path, endpoint.options);
    // A document that is cut short cannot be read.
    const bool is_document = endpoint.format == "json" || endpoint.format == "xml";
    const bool is_whole = std::filesystem::file_size(path) <= text.size() + 3;
    return {endpoint.format, std::move(text), is_whole || !is_document};
  }
  const std::vector<Value>& rows = rehearsal.want_rows(source, most_rows);
  rehearsal.run();
  if (rehearsal.failure && rows.empty()) throw Failure(*rehearsal.failure);
  Sample sample{"jsonl"};
  for (const Value& row : rows) sample.text += show_value(row.type(), row.column(), 0).value_or("null") + '\n';
  return sample;
}

std::vector<std::string> list_tables(project::Workspace& workspace, const project::Scope& file, run::Session& session,
                                     const Diagnostics& mistakes, const std::string& connection) {
  constexpr size_t most_tables = 10'000;
  static const std::map<std::string_view, std::string_view> catalogues = {
      {"sqlite", "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"},
      {"postgres",
       "SELECT CASE WHEN table_schema = current_schema() THEN table_name::text ELSE table_schema || '.' || table_name "
       "END AS name "
       "FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema')"},
      {"mariadb", "SELECT table_name AS name FROM information_schema.tables WHERE table_schema = database()"}};
  const project::Definition declared = file.resolve(Syntax::Connection, connection).definition;
  const auto catalogue = declared ? catalogues.find(declared.node->value()->name) : catalogues.end();
  if (catalogue == catalogues.end()) throw usage_error(quote_value(connection) + " is no connection to a database");
  const std::string text = fmt::format("{}\nsource {} = query({}, {}) {{ name: text }}",
                                       text_for(file, declared.scope == &file ? *declared.node : Node(), mistakes),
                                       probe_flow, connection, syntax::spell_string(catalogue->second));
  Rehearsal rehearsal(workspace, file, text, session);
  if (!rehearsal.compile({probe_flow})) throw why_not(rehearsal);
  const std::vector<Value>& rows = rehearsal.want_rows(probe_flow, most_tables);
  rehearsal.run();
  if (rehearsal.failure) throw Failure(*rehearsal.failure);
  std::vector<std::string> tables;
  for (const Value& row : rows) tables.emplace_back(row.column().field(0).texts()[0]);
  std::ranges::sort(tables);
  return tables;
}

Outcome save_test(const Sheet& sheet, run::Session& session, const Diagnostics& mistakes, std::string_view title) {
  const View& view = sheet.view();
  if (view.kind != Syntax::Flow) throw usage_error("a test is saved for a flow", "give a function an example");
  Edit edit(sheet);
  const Node& flow = *sheet.file().declared(view.kind, view.name);
  std::string text = text_for(sheet.file(), flow, mistakes);
  if (const Node* into = flow.child(Syntax::Into)) blank(text, into->span);
  std::set<const Node*> needs;
  find_needs(sheet.file(), flow, needs);

  std::string test = fmt::format("test {} {{\n", syntax::spell_string(title));
  for (const Node* node : sheet.file().tree().root().children) {
    if (!needs.contains(node)) continue;
    const std::string name(node->name);
    const bool is_set = node->kind == Syntax::Param && session.environment.params.contains(name);
    if (node->kind != Syntax::Source && !is_set) continue;
    const std::string rows = is_set ? fmt::format("[${}]", name) : name;
    Rehearsal rehearsal(sheet.workspace(), sheet.file(),
                        fmt::format("{}\nflow {} {{ from row in {} rejects into csv(\"-\") }}", text, probe_flow, rows),
                        session);
    if (!rehearsal.compile({probe_flow})) throw why_not(rehearsal);
    const std::vector<Value>& given = rehearsal.want_rows(probe_flow, rows_in_test);
    rehearsal.run();
    if (rehearsal.failure) throw Failure(*rehearsal.failure);
    std::string lines;
    for (const Value& row : given) lines += spell_rows(row.type(), row.column(), {0, 1});
    test += is_set ? fmt::format("  given ${} = {}\n", name, spell_value(given[0].type(), given[0].column(), 0))
                   : fmt::format("  given {} = {}\n", name, in_brackets(lines));
  }

  Rehearsal rehearsal(sheet.workspace(), sheet.file(),
                      fmt::format("{0}\n{1}expect {2} == {2} }}", text, test, view.name), session);
  const std::optional<std::string> claim = rehearsal.compile_last_test();
  if (!claim) throw why_not(rehearsal);
  const std::vector<Value>& rows = rehearsal.want_rows(*claim, 1);
  rehearsal.run();
  if (rehearsal.failure) throw Failure(*rehearsal.failure);
  const Column& actual = rows.at(0).column().field(1);
  const std::string lines = spell_rows(rows[0].type().fields()[1].type.item(), *actual.items, actual.ranges()[0]);
  edit.append_declaration(fmt::format("{}  expect {} == {}\n}}", test, view.name, in_brackets(lines)));
  return edit.finish();
}

}  // namespace tenon::ide::canvas
