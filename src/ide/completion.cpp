#include "ide/completion.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>
#include <utility>

#include "check/notes.h"
#include "check/server_endpoints.h"
#include "check/signature.h"
#include "check/type_parts.h"
#include "formats/format.h"
#include "functions/builtin.h"
#include "ide/callee.h"
#include "ide/probe.h"

namespace tenon::ide {
namespace {

using syntax::Node;
using Syntax = syntax::Kind;
using Sort = Suggestion::Kind;

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_' || (byte & 0x80); }

/// With any `$`, `@`, `#`, `prefix::` or open backtick.
Span typed_word(const SourceFile& file, uint32_t offset) {
  const uint32_t line_start = file.line_span(file.line_of(offset)).begin;
  const std::string_view line = file.text({line_start, std::max(line_start, offset)});
  size_t begin = line.size();
  if (std::ranges::count(line, '`') % 2 == 1) {
    begin = line.rfind('`');
  } else {
    while (begin > 0 && is_word_byte(line[begin - 1])) --begin;
    if (line.substr(0, begin).ends_with("::")) begin -= 2;
    while (begin > 0 && is_word_byte(line[begin - 1])) --begin;
  }
  if (begin > 0 && std::string_view("$@#").contains(line[begin - 1])) --begin;
  return {line_start + static_cast<uint32_t>(begin), offset};
}

class Completer {
 public:
  Completer(project::Workspace& workspace, const project::Scope& scope, const check::Environment& environment)
      : workspace_(workspace), scope_(scope), environment_(environment) {}

  Completion run(uint32_t offset) {
    const auto holds_cursor = [&](Span comment) { return comment.begin < offset && offset <= comment.end; };
    if (std::ranges::any_of(scope_.tree().comments(), holds_cursor)) return {{offset, offset}};
    const syntax::Token& token = scope_.tree().tokens()[scope_.tree().token_at(offset)];
    if (token.kind == syntax::TokenKind::String && token.span.begin < offset) {
      add_choices(scope_.tree().node_at(offset), "", scope_);
      return {{token.span.begin + 1, offset}, std::move(found_)};
    }
    const Span typed = typed_word(scope_.file(), offset);
    const std::string_view word = scope_.file().text(typed);
    if (word.starts_with('$')) {
      add_params();
    } else if (word.contains("::")) {
      add_library(word.substr(0, word.find("::")));
    } else {
      add_for_place(typed);
    }
    return {typed, std::move(found_)};
  }

 private:
  void add(Sort sort, std::string_view text, std::string detail = {}, std::string documentation = {}) {
    found_.push_back({sort, std::string(text), std::move(detail), std::move(documentation)});
  }

  void add_keywords(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) add(Sort::Keyword, word);
  }

  /// The text of the `count`th token before the offset.
  std::string_view token_before(uint32_t offset, size_t count) const {
    const size_t next = scope_.tree().token_at(offset);
    return next < count ? "" : scope_.file().text(scope_.tree().tokens()[next - count].span);
  }

  void add_for_place(Span typed) {
    const std::string_view declarer = token_before(typed.begin, 1) == "=" ? token_before(typed.begin, 3) : "";
    if (declarer == "source" || declarer == "target") return add_endpoints();
    const Probe probe(workspace_, scope_, typed);
    const Node& node = probe.node();
    if (!probe.names_node()) return add_structure(node, typed.begin);
    if (node.parent->kind == Syntax::Into || node.parent->kind == Syntax::Rejects) {
      for (const Node* target : scope_.tree().root().all(Syntax::Target)) add(Sort::Variable, target->name, "target");
      return add_endpoints();
    }
    if (node.kind == Syntax::Field) add_fields(check::take_notes(probe.scope(), environment_).types[node.value()]);
    if (node.kind == Syntax::NamedType) add_types();
    if (node.kind == Syntax::Argument) add_parameters(probe.scope(), *node.parent);
    if (node.kind == Syntax::Call) add_functions();
    if (node.kind == Syntax::Word && node.parent->kind == Syntax::Library) add_prefixes();
    if (node.kind == Syntax::Name) add_values(probe, node);
    if (node.kind == Syntax::Label) add_structure(node, typed.begin);
  }

  /// Where no expression or type stands, the words that begin a declaration, a part or a step.
  void add_structure(const Node& node, uint32_t offset) {
    int depth = 0;
    std::string_view declaration;
    for (const syntax::Token& token : scope_.tree().tokens().first(scope_.tree().token_at(offset))) {
      const std::string_view text = scope_.file().text(token.span);
      if (depth == 0 && token.starts_line && token.kind == syntax::TokenKind::Word) declaration = text;
      depth += (text == "{") - (text == "}");
    }
    if (depth <= 0)
      return add_keywords({"source", "flow", "function", "let", "param", "target", "type", "test", "library"});
    if (declaration == "flow" || node.kind == Syntax::Query || node.enclosing(Syntax::Query)) {
      return add_keywords({"from",   "where",     "let",        "map",       "into",      "rejects into",
                           "join",   "left join", "right join", "full join", "semi join", "anti join",
                           "lookup", "nest",      "group by",   "group all", "order by",  "distinct by",
                           "limit",  "require",   "pause"});
    }
    if (declaration == "function") add_keywords({"return", "let", "example", "palette", "lua", "sql"});
    if (declaration == "test") add_keywords({"given", "expect"});
  }

  void add_fields(const Type& owner) {
    const Type& record = check::innermost(owner);
    if (!record.is(Kind::Record)) return;
    for (const Field& field : record.fields())
      add(Sort::Field, syntax::spell_key(field.name), check::describe(field.type));
  }

  void add_values(const Probe& probe, const Node& name) {
    const Node& holder = *name.parent;
    if (holder.kind == Syntax::Argument && holder.name.empty()) {
      const bool wants_option = holder.parent->kind != Syntax::Call &&
                                (holder.parent->kind != Syntax::Endpoint || holder.parent->children[0] != &holder);
      if (wants_option) return add_parameters(probe.scope(), *holder.parent);
    }
    add_choices(name, "\"", probe.scope());
    check::Notes notes = check::take_notes(probe.scope(), environment_, &name);
    for (const auto& visible : notes.visible | std::views::reverse) {
      add(Sort::Variable, visible.name, check::describe(visible.type));
    }
    if (!name.enclosing(Syntax::Function)) {
      for (const Node* node : probe.scope().tree().root().children) {
        const bool is_value = node->kind == Syntax::Source || node->kind == Syntax::Flow || node->kind == Syntax::Let;
        if (!is_value || node == name.enclosing(node->kind)) continue;
        add(Sort::Variable, node->name, check::describe(notes.types[node]), probe.scope().tree().doc(*node));
      }
      add_params();
    }
    if (holder.kind == Syntax::Argument && holder.name.empty()) add_parameters(probe.scope(), *holder.parent);
    add_functions();
    add_keywords({"if", "from", "not", "null", "true", "false"});
  }

  void add_parameters(const project::Scope& scope, const Node& call) {
    const Callee callee = find_callee(scope, call).value_or(Callee{});
    for (const Callee::Parameter& parameter : callee.parameters) {
      const bool can_be_named = call.kind == Syntax::Call ? !parameter.repeats : !parameter.by_position;
      if (!can_be_named || std::ranges::count(call.children, parameter.name, &Node::name) > 0) continue;
      add(Sort::Option, parameter.name + ": ", parameter.by_position ? parameter.label : "", parameter.documentation);
    }
  }

  void add_choices(const Node& value, std::string_view quote, const project::Scope& scope) {
    if (!value.parent || value.parent->kind != Syntax::Argument) return;
    const std::optional<Callee> callee = find_callee(scope, *value.parent->parent);
    if (!callee) return;
    for (const Callee::Parameter& parameter : callee->parameters) {
      if (parameter.name != value.parent->name) continue;
      for (const std::string& choice : parameter.choices) add(Sort::Value, fmt::format("{0}{1}{0}", quote, choice));
    }
  }

  void add_params() {
    for (const Node* param : scope_.tree().root().all(Syntax::Param)) {
      add(Sort::Variable, fmt::format("${}", param->name), std::string(scope_.tree().text(*param->type())),
          scope_.tree().doc(*param));
    }
  }

  void add_definition(const project::Definition& definition, std::string_view text) {
    const bool is_function = definition.node->kind == Syntax::Function;
    add(is_function ? Sort::Function : Sort::Type, text, is_function ? check::written_signature(definition) : "",
        definition.scope->tree().doc(*definition.node));
  }

  /// Those that need no prefix, and the prefixes of the others.
  void add_definitions(Syntax kind) {
    std::set<const project::Scope*> libraries;
    for (const project::Definition& definition : scope_.visible(kind)) {
      const project::Scope* owner = definition.scope;
      if (!owner->library() || owner->path() == scope_.path()) {
        add_definition(definition, definition.node->name);
      } else if (libraries.insert(owner).second) {
        add(Sort::Library, fmt::format("{}::", owner->prefix()), "library", owner->tree().doc(*owner->library()));
      }
    }
  }

  void add_prefixes() {
    for (const project::Scope* library : scope_.libraries()) {
      add(Sort::Library, library->prefix(), "library", library->tree().doc(*library->library()));
    }
  }

  void add_library(std::string_view prefix) {
    const project::Scope* library = scope_.find_library(prefix);
    if (!library) return;
    for (const Node* node : library->tree().root().children) {
      if (node->kind != Syntax::Function && node->kind != Syntax::TypeAlias) continue;
      add_definition({library, node}, fmt::format("{}::{}", prefix, node->name));
    }
  }

  void add_functions() {
    add_definitions(Syntax::Function);
    for (const functions::Builtin& builtin : functions::all_builtins()) {
      if (builtin.group == "Operators" || scope_.resolve(Syntax::Function, builtin.name).definition) continue;
      add(Sort::Function, builtin.name, functions::signature(builtin), std::string(builtin.description));
    }
  }

  void add_types() {
    for (Kind kind = Kind::Bool; kind < Kind::List; kind = Kind(std::to_underlying(kind) + 1))
      add(Sort::Type, kind_name(kind));
    add(Sort::Type, "record");
    add_definitions(Syntax::TypeAlias);
  }

  void add_endpoints() {
    for (const formats::Format* format : formats::all_formats()) {
      add(Sort::Endpoint, format->name, "", std::string(format->description));
    }
    for (const check::ServerEndpoint& endpoint : check::server_endpoints()) {
      add(Sort::Endpoint, endpoint.name, "", std::string(endpoint.description));
    }
  }

  project::Workspace& workspace_;
  const project::Scope& scope_;
  const check::Environment& environment_;
  std::vector<Suggestion> found_;
};

}  // namespace

Completion complete(project::Workspace& workspace, const project::Scope& scope, uint32_t offset,
                    const check::Environment& environment) {
  return Completer(workspace, scope, environment).run(offset);
}

}  // namespace tenon::ide
