#include "ide/canvas/endpoints.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/declarations.h"
#include "check/file_options.h"
#include "formats/xml/schema_shape.h"
#include "ide/canvas/proposals.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/steps.h"
#include "ide/refactor_guards.h"
#include "run/data_file.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace fs = std::filesystem;
namespace {

bool is_schema(const fs::path& file) { return file.extension() == ".xsd"; }

std::string stem_of(const fs::path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('.'));
}

/// Where a schema's root holds nothing but one repeated element, that is the row.
std::string rows_of_schema(const fs::path& xsd) {
  formats::Spec spec;
  spec.options.set("xsd", xsd.string());
  const std::string root = formats::xml::only_root_name(spec);
  const Type document = formats::xml::schema_row_type(spec);
  const bool is_wrapper = document.fields().size() == 1 && document.fields()[0].type.is(Kind::List) &&
                          document.fields()[0].type.item().is(Kind::Record);
  return is_wrapper ? fmt::format("{}/{}", root, document.fields()[0].name) : root;
}

std::string spell_table(const Endpoint& endpoint) {
  require_name(endpoint.connection);
  return fmt::format("table({}, {})", endpoint.connection, syntax::spell_string(endpoint.table));
}

bool is_declared(const project::Scope& file, std::string_view name) {
  return std::ranges::any_of(file.tree().root().children,
                             [&](const Node* node) { return node->name == name && node->kind != Syntax::Test; });
}

void require_script(const project::Scope& file) {
  if (file.library()) throw refusal("a library holds only functions and types", "add this to a script");
}

void require_new_name(const project::Scope& file, const std::string& name) {
  require_name(name);
  if (is_declared(file, name)) throw refusal(fmt::format("the name `{}` is in use", name));
}

std::string_view without_gap(std::string_view declarations) { return declarations.substr(0, declarations.size() - 2); }

/// The pair of fields that is likeliest to tie the new input to the rows so far, as a condition.
std::string guess_key(Sheet& sheet, const std::string& input, const std::string& item, const Type& row) {
  std::string best = "false";
  double best_rank = 0;
  const std::string_view singular = std::string_view(input).substr(0, input.size() - input.ends_with('s'));
  for (const Field& right : row.is(Kind::Record) ? row.fields() : std::vector<Field>()) {
    const bool is_key = std::ranges::any_of(std::array{"id", "key", "code", "number", "sku"},
                                            [&](const char* word) { return likeness(word, right.name) > 0.6; });
    for (Part* root : sheet.sources()) {
      for (const Part* left : root->is_list() ? std::vector<Part*>() : sheet.children_of(*root)) {
        if (left->type.is_nested() || !fits(left->type, right.type) || !fits(right.type, left->type)) continue;
        const bool names_input = likeness(left->name, fmt::format("{} {}", singular, right.name)) == 1;
        const bool is_namesake = likeness(left->name, right.name) == 1;
        const double rank = names_input ? 4 : !is_namesake ? 0 : likeness("id", right.name) == 1 ? 2 : 1 + 2 * is_key;
        if (rank <= best_rank) continue;
        best_rank = rank;
        best = fmt::format("{}.{} == {}.{}", item, syntax::spell_key(right.name), root->name,
                           syntax::spell_key(left->name));
      }
    }
  }
  return best;
}

std::string initial_of(const std::string& name, const std::function<bool(const std::string&)>& is_taken) {
  const bool is_plain = std::isalpha(static_cast<unsigned char>(name[0]));
  return fresh_name(is_plain ? name.substr(0, 1) : "row",
                    [&](const std::string& each) { return each == name || is_taken(each); });
}

}  // namespace

std::string Declarer::free_name(std::string_view like) {
  return taken_.emplace_back(fresh_name(like, [&](const std::string& name) {
    return is_declared(edit_.scope(), name) || std::ranges::count(taken_, name) > 0;
  }));
}

std::string Declarer::beside_script(const fs::path& file) const {
  return file.lexically_relative(edit_.scope().path().parent_path());
}

std::string Declarer::spell_file(const Endpoint& endpoint, const fs::path& file, bool is_target) const {
  const fs::path& model = endpoint.like.empty() ? endpoint.file : endpoint.like;
  if (is_schema(model)) {
    return fmt::format("xml({}, xsd: {}, each: {}{})", syntax::spell_string(beside_script(file)),
                       syntax::spell_string(beside_script(model)),
                       syntax::spell_string(endpoint.each.empty() ? rows_of_schema(model) : endpoint.each),
                       is_target ? ", indent: 2" : "");
  }
  const auto format_of = [](const fs::path& path) {
    if (const formats::Format* format = run::format_by_extension(path)) return format;
    throw usage_error(fmt::format("the name {} does not tell its format", quote_value(path.filename().string())),
                      "choose a CSV, JSON, XML, Excel or LDIF file; declare any other in the text");
  };
  run::DataFile data{format_of(model), model};
  if (!endpoint.each.empty()) data.options.set("each", endpoint.each);
  if (!is_target || fs::exists(model)) run::infer_shape(data, session_);
  run::DataFile declared{format_of(file), beside_script(file), {}, data.row};
  const auto direction = is_target ? formats::Direction::Write : formats::Direction::Read;
  const std::vector<OptionSpec> allowed = check::options_of(*declared.format, direction);
  for (const auto& [name, setting] : data.options.all()) {
    if (declared.format == data.format && std::ranges::count(allowed, name, &OptionSpec::name) > 0)
      declared.options.set(name, setting);
  }
  if (declared.format->name == "xml" && !declared.options.has("each"))
    declared.options.set("each", std::string("rows/row"));
  const std::string declaration = run::declare_source(declared);
  const size_t start = declaration.find("= ") + 2;
  return declaration.substr(start, declaration.size() - start - 1);
}

std::string Declarer::source(const Endpoint& endpoint, std::string name) {
  if (!endpoint.name.empty()) return require_name(endpoint.name), endpoint.name;
  const fs::path file = is_schema(endpoint.file) ? fs::path(endpoint.file).replace_extension(".xml") : endpoint.file;
  const std::string value = file.empty() ? spell_table(endpoint) : spell_file(endpoint, file, false);
  for (const Node* known : edit_.scope().tree().root().all(Syntax::Source)) {
    if (name.empty() && edit_.scope().tree().text(*known).ends_with("= " + value)) return std::string(known->name);
  }
  if (name.empty()) name = free_name(file.empty() ? endpoint.table : stem_of(file));
  declarations_ += fmt::format("source {} = {}\n\n", name, value);
  return name;
}

std::string Declarer::target(const Endpoint& endpoint, std::string_view flow) {
  if (!endpoint.name.empty()) return require_name(endpoint.name), endpoint.name;
  if (endpoint.file.empty()) return spell_table(endpoint);
  fs::path file = endpoint.file;
  const fs::path out = edit_.scope().path().parent_path() / "out";
  if (is_schema(file)) {
    file = out / fmt::format("{}.xml", flow);
  } else if (fs::exists(file) && file.parent_path() != out) {
    file = out / file.filename();
  }
  const std::string value = spell_file(endpoint, file, true);
  if (value.ends_with(')') && !value.contains(") ") && !value.contains("): ")) return value;
  const std::string name = free_name(stem_of(file) == flow ? fmt::format("{}_out", flow) : stem_of(file));
  declarations_ += fmt::format("target {} = {}\n\n", name, value);
  return name;
}

Type Declarer::row_of(const std::string& name) const {
  const project::Scope& file = edit_.scope();
  const project::Scope trial(workspace_, file.path(),
                             syntax::parse(SourceFile(file.file().path(), file.file().text() + '\n' + declarations_)));
  const Node* declared = check::find_value_declaration(trial, {.kind = Syntax::Name, .name = name});
  if (!declared) throw usage_error(fmt::format("there is no source or flow `{}`", name));
  const Type rows = check::take_notes(trial, session_.environment).types[declared];
  return rows.is(Kind::List) ? rows.item() : Type();
}

Outcome add_flow(project::Workspace& workspace, run::Session& session, const project::Scope& file,
                 const NewFlow& flow) {
  require_script(file);
  require_new_name(file, flow.name);
  Edit edit(workspace, file);
  Declarer declarer(workspace, session, edit);
  declarer.reserve(flow.name);
  const std::string source = declarer.source(flow.source);
  const std::string item = initial_of(source, [&](const std::string& name) { return is_declared(file, name); });
  const std::string into = flow.target ? "\n  into " + declarer.target(*flow.target, flow.name) : "";
  const bool is_sync = !flow.key.empty();
  std::string body = "\n  map {}" + into;
  if (is_sync) {
    const Type row = declarer.row_of(source);
    std::string field = flow.key;
    for (const Field& each : row.is(Kind::Record) ? row.fields() : std::vector<Field>()) {
      if (likeness(each.name, flow.key) > (row.find_field(field) ? likeness(field, flow.key) : 0)) field = each.name;
    }
    const std::string value =
        flow.key_value.empty() ? fmt::format("{}.{}", item, checked_key(field)) : checked_expression(flow.key_value);
    body = fmt::format("{}\n  key {} = {}\n\n  rule \"new or changed\" {{}}", into, checked_key(flow.key), value);
  }
  edit.append_declaration(fmt::format("{}{} {} {{\n  from {} in {}{}\n}}", declarer.declarations(),
                                      is_sync ? "sync" : "flow", flow.name, item, source, body));
  Outcome outcome = edit.finish();
  outcome.open = {file.path(), is_sync ? Syntax::Sync : Syntax::Flow, flow.name};
  return outcome;
}

Outcome add_source(project::Workspace& workspace, run::Session& session, const project::Scope& file,
                   const Endpoint& source, const std::string& name) {
  require_script(file);
  if (!name.empty()) require_new_name(file, name);
  Edit edit(workspace, file);
  Declarer declarer(workspace, session, edit);
  declarer.source(source, name);
  if (!declarer.declarations().empty()) edit.declare(without_gap(declarer.declarations()));
  return edit.finish();
}

Outcome add_connection(project::Workspace& workspace, const project::Scope& file, const std::string& name,
                       std::string_view product, const std::string& address) {
  require_script(file);
  require_new_name(file, name);
  require_name(product);
  const bool is_file = product == "sqlite";
  if (!is_file && !syntax::is_word(address)) {
    throw usage_error("this must be the name of an environment variable, such as DATABASE_URL",
                      "the variable holds the address, so that no password is in the script");
  }
  const std::string value = syntax::spell_string(
      is_file ? fs::path(address).lexically_relative(file.path().parent_path()).string() : address);
  Edit edit(workspace, file);
  edit.declare(fmt::format("connection {} = {}({})", name, product, is_file ? value : fmt::format("env({})", value)));
  return edit.finish();
}

Outcome add_input(Sheet& sheet, run::Session& session, const Endpoint& source, std::string_view how) {
  const Node* first = sheet.declaration().child(Syntax::From);
  if (!first) throw usage_error("only a flow or sync has inputs to merge");
  Edit edit(sheet);
  Declarer declarer(sheet.workspace(), session, edit);
  const std::string name = declarer.source(source);
  if (name == sheet.view().name) throw refusal("a flow cannot read itself");
  if (!declarer.declarations().empty()) edit.declare(without_gap(declarer.declarations()));
  if (how == "union") {
    const Node& input = *first->value();
    is_union(input) ? edit.append_argument(input, name)
                    : edit.replace(input.span, fmt::format("union({}, {})", sheet.text(input), name));
    return edit.finish({sheet.steps().front()->id});
  }
  // The join goes after the last input, where the names of the others are still single rows.
  size_t place = 0;
  for (size_t index = 0; index < sheet.steps().size(); ++index) {
    const Syntax kind = sheet.steps()[index]->node->kind;
    if (kind == Syntax::From || kind == Syntax::Join) place = index + 1;
  }
  View there = sheet.view();
  there.step = place < sheet.steps().size() ? sheet.steps()[place]->id : "";
  Sheet before(sheet.workspace(), sheet.environment(), there);
  const std::string item = initial_of(name, [&](const std::string& each) { return sheet.is_taken(each); });
  edit.insert_before(sheet.declaration(), there.step.empty() ? nullptr : sheet.steps()[place]->node,
                     fmt::format("{} {} in {} on {}", join_keywords(how), item, name,
                                 guess_key(before, name, item, declarer.row_of(name))));
  return edit.finish({fmt::format("step:{}", place)});
}

Outcome set_target(Sheet& sheet, run::Session& session, const Endpoint& target) {
  const Node& flow = sheet.declaration();
  if (flow.kind == Syntax::Function) throw usage_error("only a flow or sync has a target");
  Edit edit(sheet);
  Declarer declarer(sheet.workspace(), session, edit);
  const std::string into = declarer.target(target, flow.name);
  if (!declarer.declarations().empty()) edit.declare(without_gap(declarer.declarations()));
  const Node* present = flow.child(Syntax::Into);
  present ? edit.replace(present->value()->span, into)
          : edit.insert_before(flow, flow.child(Syntax::Rejects), "into " + into);
  return edit.finish();
}

}  // namespace tenon::ide::canvas
