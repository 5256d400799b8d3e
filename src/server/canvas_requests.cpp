#include "base/usage_error.h"
#include "check/type_parts.h"
#include "ide/canvas/functions.h"
#include "ide/canvas/labels.h"
#include "ide/canvas/proposals.h"
#include "ide/canvas/rules.h"
#include "ide/canvas/selection.h"
#include "ide/canvas/spelling.h"
#include "ide/canvas/steps.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

constexpr const char* link_kinds[] = {"value", "loop", "spread", "key"};

Json spell_condition(const Condition& condition) {
  if (condition.form == Condition::Form::Expression) return {{"text", condition.text}};
  Json json;
  for (const Condition& part : condition.parts) {
    json[condition.form == Condition::Form::All ? "all" : "any"].push_back(spell_condition(part));
  }
  return json;
}

Json spell_value(const ActionValue& value) {
  return value.kind == "clear" ? Json("clear") : Json{{"kind", value.kind}, {"text", value.text}};
}

Json spell_words(const Node& owner) {
  Json words = Json::array();
  for (const Node* word : owner.all(Syntax::Word)) words.push_back(word->name);
  return words;
}

class Speller {
 public:
  Speller(Designer& designer, const View& view)
      : designer_(designer), sheet_(designer.sheet(view)), shown_(designer.shown(view.path)) {}

  Json canvas() {
    const Node& declaration = sheet_.declaration();
    Json json;
    json["view"] = designer_.spell(sheet_.view());
    json["revision"] = designer_.documents().open(sheet_.view().path).revision;
    json["comment"] = sheet_.tree().doc(declaration);
    json["range"] = range(declaration);
    json["damaged"] = !sheet_.file().tree().diagnostics().empty();
    json["steps"] = each(sheet_.steps(), &Speller::step);
    json["sources"] = each(sheet_.sources(), &Speller::field);
    json["target"] = field(sheet_.target());
    json["boxes"] = each(sheet_.boxes(), &Speller::box);
    json["loops"] = each(sheet_.loops(), &Speller::loop);
    json["links"] = links();
    json["available"] = Json::array();
    for (const Node* node : sheet_.tree().root().children) {
      if ((node->kind == Syntax::Source || node->kind == Syntax::Flow) && node != &declaration)
        json["available"].push_back(node->name);
    }
    if (declaration.kind == Syntax::Function) json["function"] = function(declaration);
    if (declaration.kind == Syntax::Sync) json["rules"] = each(sheet_.rules(), &Speller::rule);
    return json;
  }

  Json children(const Id& id) { return each(sheet_.children_of(sheet_.find(id)), &Speller::field); }

 private:
  Json each(std::span<Part* const> parts, Json (Speller::*spell)(const Part&)) {
    Json all = Json::array();
    for (const Part* part : parts) all.push_back((this->*spell)(*part));
    return all;
  }

  Json range(const Node& node) const { return Designer::spell_range(shown_, node.span); }
  std::string_view text(const Node* node) const { return node ? shown_.text(node->span) : ""; }

  Json start(const Part& part) {
    Json json;
    json["id"] = part.id;
    if (part.node) json["range"] = range(*part.node);
    put(json, "comment", part.comment);
    for (const Diagnostic& problem : part.problems)
      json["problems"].push_back(designer_.spell(problem, &sheet_.file()));
    return json;
  }

  Json field(const Part& part) {
    Json json = start(part);
    const bool is_closed = !part.has_children && part.children.empty() && check::innermost(part.type).is_lazy();
    json["name"] = part.name;
    json["type"] = type_label(part.type);
    json["shape"] = part.is_list() ? "list" : part.type.is(Kind::Record) || !part.children.empty() ? "record" : "value";
    if (part.type.required()) json["required"] = true;
    if (part.is_missing) json["missing"] = true;
    if (sheet_.is_editable(part)) json["editable"] = true;
    if (is_closed) json["expandable"] = true;
    if (!is_closed && (!part.children.empty() || check::innermost(part.type).is(Kind::Record)))
      json["children"] = each(part.children, &Speller::field);
    if (!is_null(part.node) && !part.record()) json["text"] = text(part.node);
    if (part.declaration && !part.node) json["range"] = range(*part.declaration);
    if (const std::string fault = fault_of_link(sheet_, part); !fault.empty() && part.problems.empty())
      json["problems"].push_back({{"severity", "error"}, {"code", ""}, {"message", fault}});
    if (part.parent) return json;
    const Node* origin = declaration_behind(sheet_, part);
    if (origin) put(json, "detail", describe_origin(*origin));
    if (origin && origin->kind == Syntax::Source) json["source"] = origin->name;
    return json;
  }

  Json input(const Part& part) {
    Json json;
    json["id"] = part.id;
    json["name"] = part.name;
    put(json, "type", parameter_type(part.signature));
    put(json, "comment", part.comment);
    if (part.is_optional) json["optional"] = true;
    if (is_null(part.node)) return json;
    json["text"] = text(part.node);
    if (is_literal(*part.node)) json["literal"] = true;
    return json;
  }

  Json box(const Part& part) {
    Json json = start(part);
    json["kind"] = box_kind(part);
    json["title"] = box_title(sheet_, part);
    json["inputs"] = each(part.children, &Speller::input);
    json["type"] = type_label(part.type);
    json["text"] = text(part.node);
    put(json, "name", part.name);
    if (part.is_loose) json["loose"] = true;
    if (part.loop) json["loop"] = part.loop->id;
    if (part.node->kind != Syntax::Call) return json;
    const auto [known, is_new] = definitions_.try_emplace(part.node->name);
    if (is_new) known->second = designer_.spell(sheet_.scope().resolve(*part.node).definition);
    put(json, "definition", known->second);
    return json;
  }

  Json links() {
    Json all = Json::array();
    for (const Part& part : sheet_.parts()) {
      const bool is_copied_by_field = !part.parent && part.link == LinkKind::Spread && !part.children.empty();
      if (!part.feed || is_copied_by_field) continue;
      Json& link = all.emplace_back();
      link["from"] = part.feed->id;
      link["to"] = part.id;
      link["kind"] = link_kinds[static_cast<int>(part.link)];
      if (!fault_of_link(sheet_, part).empty()) link["broken"] = true;
    }
    return all;
  }

  Json loop(const Part& part) {
    Json json{{"id", part.id}, {"field", part.parent->id}, {"variable", part.name}};
    json["steps"] = each(part.children, &Speller::step);
    if (part.loop) json["parent"] = part.loop->id;
    return json;
  }

  Json slot(const Part& part) {
    Json json{{"id", part.id}, {"name", part.name}, {"text", text(part.node)}, {"range", range(*part.node)}};
    if (part.owner->kind == Syntax::SortKey) json["descending"] = part.owner->variant == Variant::Descending;
    return json;
  }

  Json step(const Part& part) {
    const Node& node = *part.node;
    Json json = start(part);
    json["kind"] = step_kind(node);
    json["title"] = step_title(node);
    json["text"] = shown_.text(span_without_label(sheet_.tree(), node));
    json["slots"] = each(part.children, &Speller::slot);
    json["drawable"] = is_drawable(node);
    put(json, "label", node.label());
    put(json, "comment", sheet_.tree().doc(node));
    put(json, "name", node.name);
    if (node.kind == Syntax::Join) json["join"] = join_kind(node);
    if (node.kind != Syntax::Join && node.kind != Syntax::From) return json;
    const Node* read = node.value();
    for (const Node* one : is_union(*read) ? read->children : std::span(&read, 1)) json["inputs"].push_back(text(one));
    return json;
  }

  Json function(const Node& node) {
    const syntax::Tree& tree = sheet_.tree();
    Json json{{"fullName", project::Definition{&sheet_.scope(), &node}.full_name()},
              {"comment", tree.doc(node)},
              {"group", group_of(node)},
              {"drawn", node.child(Syntax::Return) != nullptr}};
    json["inputs"] = json["sql"] = json["examples"] = Json::array();
    put(json, "result", text(node.type()));
    for (const Node* part : node.children) {
      if (part->kind == Syntax::Lua) json["lua"] = part->value()->name;
      if (part->kind == Syntax::Example) json["examples"].push_back(text(part->value()));
      if (part->kind == Syntax::Sql)
        json["sql"].push_back(
            {{"products", spell_words(*part)}, {"text", part->value()->name}, {"title", tree.doc(*part)}});
      if (part->kind != Syntax::Parameter) continue;
      Json& input = json["inputs"].emplace_back(Json{{"name", part->name}, {"comment", tree.doc(*part)}});
      put(input, "type", text(part->type()));
      put(input, "default", text(part->value()));
    }
    return json;
  }

  Json action(const Part& part) {
    const Action read = read_action(sheet_, *part.node);
    Json json = start(part);
    json["kind"] = read.kind;
    put(json, read.kind == "let" ? "name" : "attribute", read.attribute);
    if (part.node->kind == Syntax::Assign) {
      json["value"] = spell_value(read.value);
    } else {
      put(json, "text", read.value.text);
    }
    put(json, "guard", read.guard);
    put(json, "when", read.when);
    if (!read.alternate.kind.empty()) json["alternate"] = spell_value(read.alternate);
    return json;
  }

  Json rule(const Part& part) {
    Json json = start(part);
    json["title"] = part.name;
    json["events"] = spell_words(*part.node);
    json["actions"] = each(part.children, &Speller::action);
    if (const Node* condition = part.node->condition())
      json["condition"] = spell_condition(read_condition(sheet_, *condition));
    return json;
  }

  Designer& designer_;
  Sheet& sheet_;
  const ShownText& shown_;
  std::map<std::string_view, Json> definitions_;
};

Json canvas(Designer& designer, const Json& ask) { return spell_canvas(designer, designer.view_of(ask.at("view"))); }

Json children(Designer& designer, const Json& ask) {
  return {{"fields", Speller(designer, designer.view_of(ask.at("view"))).children(ask.at("id"))}};
}

Json locate(Designer& designer, const Json& ask) {
  const Path path = designer.path_of(ask.at("path"));
  const uint32_t offset = designer.shown(path).to_file(ask.at("offset"));
  Json json = Json::object();
  const std::optional<View> view = view_at(designer.file(path), offset);
  if (!view) return json;
  json["view"] = designer.spell(*view);
  if (const Part* part = designer.sheet(*view).part_at({offset, offset + 1})) json["id"] = part->id;
  return json;
}

Json proposals(Designer& designer, const Json& ask) {
  // Looking into a schema opens its fields, which must not stay open on the canvas.
  const View view = designer.view_of(ask.at("view"));
  designer.file(view.path);
  Sheet sheet(designer.workspace(), designer.checking().environment, view);
  const std::string from = text_at(ask, "from");
  const std::string to = text_at(ask, "to");
  Json all = Json::array();
  for (const Proposal& each : propose_links(sheet, from.empty() ? nullptr : &sheet.find(from, Sort::Source),
                                            to.empty() ? sheet.target() : sheet.find(to, Sort::Target))) {
    Json& json = all.emplace_back(Json{{"from", each.from->id}, {"to", each.to->id}, {"score", each.score}});
    json["fromLabel"] = path_label(*each.from);
    json["toLabel"] = path_label(*each.to);
    put(json, "convert", each.convert);
  }
  return {{"proposals", all}};
}

Json copy(Designer& designer, const Json& ask) {
  return {{"text", copy_boxes(designer.sheet(designer.view_of(ask.at("view"))), ask.at("ids").get<std::vector<Id>>())}};
}

}  // namespace

Json spell_canvas(Designer& designer, const View& view) { return Speller(designer, view).canvas(); }

Handlers canvas_requests() {
  return {{"canvas", canvas}, {"children", children}, {"locate", locate}, {"proposeLinks", proposals}, {"copy", copy}};
}

}  // namespace tenon::server
