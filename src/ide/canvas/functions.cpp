#include "ide/canvas/functions.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/signature.h"
#include "check/type_parts.h"
#include "functions/builtin.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/spelling.h"
#include "ide/refactor_guards.h"

namespace tenon::ide::canvas {
namespace {

const Node& function_of(const Sheet& sheet) {
  if (sheet.view().kind != Syntax::Function) throw usage_error("this works only on a function");
  return sheet.declaration();
}

const Node& part_at(const Sheet& sheet, Syntax kind, size_t index) {
  const std::vector<const Node*> parts = function_of(sheet).all(kind);
  if (index >= parts.size()) throw usage_error("the function has no such part");
  return *parts[index];
}

/// Code stays readable in triple quotes, which take no escapes.
std::string spell_code(std::string_view code) {
  const bool is_plain = code.find_first_of("\n\"\\") == code.npos;
  const bool fits_triple = !code.contains(R"(""")") && !code.ends_with('"') && !code.contains('\r');
  return is_plain || !fits_triple ? syntax::spell_string(code) : fmt::format(R"("""{}""")", code);
}

/// Where the `)` of the parameters ends.
uint32_t end_of_parameters(const syntax::Tree& tree, const Node& function) {
  const std::vector<const Node*> parameters = function.all(Syntax::Parameter);
  size_t token = tree.token_at(parameters.empty() ? function.name_span.end : parameters.back()->span.end);
  while (tree.file().text(tree.tokens()[token].span) != ")") ++token;
  return tree.tokens()[token].span.end;
}

void ensure_result_type(const Sheet& sheet, Edit& edit) {
  const Node& function = function_of(sheet);
  if (function.type()) return;
  const Type type = check::plain_type(sheet.type_of(&function));

  edit.insert(end_of_parameters(sheet.tree(), function), " -> " + (is_spellable(type) ? type.to_string() : "text"));
}

}  // namespace

std::string group_of(const Node& function) {
  const Node* palette = function.child(Syntax::Palette);
  return palette ? std::string(palette->value()->name) : "";
}

Outcome add_function(project::Workspace& workspace, const project::Scope& file, std::string_view signature,
                     std::string_view group) {
  const std::string head = one_line(signature) + (signature.contains('(') ? "" : "(value)");
  const std::string name(parse_piece("function ", head, "= null", "signature")->root().children[0]->name);
  if (const std::string obstacle = obstacle_to_name(workspace, file, name); !obstacle.empty()) {
    throw refusal(obstacle, "choose another name");
  }
  Edit edit(workspace, file);
  edit.append_declaration(group.empty() ? fmt::format("function {} = null", head)
                                        : fmt::format("function {} {{\n  palette {}\n  return null\n}}", head,
                                                      syntax::spell_string(group)));
  Outcome outcome = edit.finish();
  outcome.open = {file.path(), Syntax::Function, name};
  return outcome;
}

Outcome set_library_head(project::Workspace& workspace, const project::Scope& file,
                         const std::optional<std::vector<std::string>>& required, const Change& comment) {
  const Node* head = file.library();
  if (!head) throw usage_error("this file is no library");
  Edit edit(workspace, file);
  if (comment) edit.set_doc(*head, *comment);
  if (required) {
    std::ranges::for_each(*required, require_name);
    edit.replace({head->name_span.end, head->span.end},
                 required->empty() ? "" : fmt::format(" requires {}", fmt::join(*required, ", ")));
  }
  return edit.finish();
}

Changes rename_library(project::Workspace& workspace, const std::filesystem::path& folder,
                       const project::Scope& library, const std::string& prefix) {
  if (!library.library()) throw usage_error("this file is no library");
  if (prefix == library.prefix()) return {};
  require_name(prefix);
  const project::Listing listing = workspace.open_all(folder);
  Editor editor(workspace, listing.scopes);
  for (const project::Scope* file : listing.scopes) {
    if (file != &library && file->find_library(library.prefix()) != &library) continue;
    require_sound(*file);
    syntax::walk(file->tree().root(), [&](const Node& node) {
      const bool is_use = node.kind == Syntax::Call || node.kind == Syntax::SqlCall || node.kind == Syntax::NamedType;
      const bool is_in_head = node.kind == Syntax::Library || (node.parent && node.parent->kind == Syntax::Library);
      if ((is_use ? node.prefix() : is_in_head ? node.name : "") != library.prefix()) return;
      const uint32_t begin = node.name_span.begin;
      editor.replace(*file, {begin, begin + static_cast<uint32_t>(library.prefix().size())}, prefix);
    });
  }
  return editor.finish();
}

Outcome set_input(Sheet& sheet, std::string_view name, const Change& type, const Change& fallback,
                  const Change& comment) {
  const std::vector<const Node*> inputs = function_of(sheet).all(Syntax::Parameter);
  const auto found = std::ranges::find(inputs, name, &Node::name);
  if (found == inputs.end()) throw usage_error("the function has no input " + quote_value(name));
  const Node& input = **found;
  Edit edit(sheet);
  if (comment) edit.set_doc(input, *comment);
  const uint32_t after_type = input.type() ? input.type()->span.end : input.name_span.end;
  if (type) edit.replace({input.name_span.end, after_type}, type->empty() ? "" : ": " + checked_type(*type));
  if (fallback)
    edit.replace({after_type, input.span.end}, fallback->empty() ? "" : " = " + checked_expression(*fallback));
  return edit.finish();
}

Outcome set_result_type(Sheet& sheet, std::string_view type) {
  const Node& function = function_of(sheet);
  Edit edit(sheet);
  const uint32_t begin = end_of_parameters(sheet.tree(), function);
  edit.replace({begin, function.type() ? function.type()->span.end : begin},
               type.empty() ? "" : " -> " + checked_type(type));
  return edit.finish();
}

Outcome set_sql(Sheet& sheet, std::optional<size_t> index, std::span<const std::string> products, std::string_view sql,
                const Change& title) {
  function_of(sheet);
  for (const std::string& product : products) require_name(product);
  const std::string body =
      fmt::format("sql {}{}{}", fmt::join(products, ", "), products.empty() ? "" : " ", spell_code(sql));
  Edit edit(sheet);
  if (index) {
    const Node& present = part_at(sheet, Syntax::Sql, *index);
    if (title) edit.set_doc(present, *title);
    edit.replace(present.span, body);
  } else {
    edit.add_function_part(spell_doc(title.value_or("")) + body, false);
  }
  return edit.finish();
}

Outcome remove_sql(Sheet& sheet, size_t index) {
  Edit edit(sheet);
  edit.remove(part_at(sheet, Syntax::Sql, index));
  return edit.finish();
}

Outcome set_example(Sheet& sheet, std::optional<size_t> index, std::string_view text) {
  function_of(sheet);
  Edit edit(sheet);
  if (!index) {
    edit.add_function_part("example " + one_line(checked_expression(text)), false);
  } else if (const Node& example = part_at(sheet, Syntax::Example, *index); text.empty()) {
    edit.remove(example);
  } else {
    edit.replace(example.value()->span, checked_expression(text));
  }
  return edit.finish();
}

Outcome set_lua(Sheet& sheet, std::string_view code) {
  const Node& function = function_of(sheet);
  const Node* lua = function.child(Syntax::Lua);
  const Node* result = function.child(Syntax::Return);
  const std::string body = "lua " + spell_code(code);
  Edit edit(sheet);
  if (lua) {
    const bool has_other = result || function.child(Syntax::Sql);
    code.empty() && has_other ? edit.remove(*lua) : edit.replace(lua->span, code.empty() ? "return null" : body);
    return edit.finish();
  }
  if (code.empty()) return {};
  ensure_result_type(sheet, edit);
  if (!result) {
    edit.add_function_part(body, false);
    return edit.finish();
  }
  const std::string drawn = one_line(sheet.text(*result->value()));
  const std::string kept = is_null(result->value()) ? "" : fmt::format("{}{}\n  ", loose_marker, drawn);
  if (result->variant == Variant::Short) {
    const syntax::Tree& tree = sheet.tree();
    const uint32_t equals = tree.tokens()[tree.token_at(result->value()->span.begin) - 1].span.begin;
    edit.replace({equals, function.span.end}, fmt::format("{{\n  {}{}\n}}", kept, body));
  } else {
    edit.replace(result->span, kept + body);
  }
  return edit.finish();
}

std::vector<PaletteEntry> list_palette(const project::Scope& file) {
  std::vector<PaletteEntry> entries;
  std::vector<project::Definition> functions = file.visible(Syntax::Function);
  // A library may come to require any other.
  for (const project::Scope* library : file.libraries()) {
    if (file.may_use(library->prefix())) continue;
    for (const Node* node : library->tree().root().all(Syntax::Function)) functions.push_back({library, node});
  }
  for (const project::Definition& function : functions) {
    const project::Scope& home = *function.scope;
    const bool is_local =
        !home.library() || (!home.project_folder().empty() && home.project_folder() == file.project_folder());
    entries.push_back({file.spelling(function), is_local ? "local" : "global", group_of(*function.node),
                       check::written_signature(function), home.tree().doc(*function.node), function});
  }
  for (const functions::Builtin& builtin : functions::all_builtins()) {
    if (file.resolve(Syntax::Function, builtin.name).definition) continue;
    entries.push_back({std::string(builtin.name), "builtin", std::string(builtin.group), functions::signature(builtin),
                       std::string(builtin.description)});
  }
  return entries;
}

}  // namespace tenon::ide::canvas
