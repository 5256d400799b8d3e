// Help while an expression or the text is typed.
#include "ide/canvas/draft.h"
#include "ide/canvas/labels.h"
#include "ide/completion.h"
#include "ide/hover.h"
#include "ide/signature_help.h"
#include "server/designer.h"

namespace tenon::server {
namespace {

constexpr const char* suggestion_kinds[] = {"field", "variable", "function", "library", "option",
                                            "type",  "endpoint", "value",    "keyword"};

/// A file, or a draft in its place there, and a way between its offsets and the page's.
class Typed {
 public:
  Typed(Designer& designer, const Json& draft) {
    draft_.emplace(designer.sheet(designer.view_of(draft.at("view"))), text_at(draft, "id"), text_at(draft, "text"));
    scope = &draft_->scope();
    text = &own_text_.emplace(scope->tree());
    origin = text->to_page(draft_->span().begin);
  }

  Typed(Designer& designer, const Path& path) : scope(&designer.file(path)), text(&designer.shown(path)) {}

  static std::unique_ptr<Typed> at_cursor(Designer& designer, const Json& ask) {
    auto typed = ask.contains("draft") ? std::make_unique<Typed>(designer, ask.at("draft"))
                                       : std::make_unique<Typed>(designer, designer.path_of(ask.at("path")));
    typed->cursor = typed->text->to_file(typed->origin + ask.at("offset").get<uint32_t>());
    return typed;
  }

  const Draft& draft() const { return *draft_; }
  Json range(Span span) const {
    const Span limits = draft_ ? draft_->span() : span;
    const auto place = [&](uint32_t offset) {
      return text->to_page(std::clamp(offset, limits.begin, limits.end)) - origin;
    };
    return {{"from", place(span.begin)}, {"to", place(span.end)}};
  }

  const project::Scope* scope;
  const ShownText* text;
  uint32_t origin = 0;
  uint32_t cursor = 0;

 private:
  std::optional<Draft> draft_;
  std::optional<ShownText> own_text_;
};

Json complete(Designer& designer, const Json& ask) {
  const auto typed = Typed::at_cursor(designer, ask);
  const ide::Completion found =
      ide::complete(designer.workspace(), *typed->scope, typed->cursor, designer.checking().environment);
  Json json{{"range", typed->range(found.typed)}, {"suggestions", Json::array()}};
  for (const ide::Suggestion& each : found.suggestions) {
    json["suggestions"].push_back({{"kind", suggestion_kinds[static_cast<int>(each.kind)]},
                                   {"text", each.text},
                                   {"detail", each.detail},
                                   {"documentation", each.documentation}});
  }
  return json;
}

Json signature(Designer& designer, const Json& ask) {
  const auto typed = Typed::at_cursor(designer, ask);
  const std::optional<ide::SignatureHelp> help =
      ide::find_signature(designer.workspace(), *typed->scope, typed->cursor);
  if (!help) return Json::object();
  Json json{{"signature", help->callee.signature},
            {"documentation", help->callee.documentation},
            {"parameters", Json::array()}};
  for (const ide::Callee::Parameter& parameter : help->callee.parameters) json["parameters"].push_back(parameter.label);
  if (help->active) json["active"] = *help->active;
  return json;
}

Json hover(Designer& designer, const Json& ask) {
  const auto typed = Typed::at_cursor(designer, ask);
  const std::optional<ide::Hover> found = ide::hover(*typed->scope, typed->cursor, designer.checking().environment);
  if (!found) return Json::object();
  return {{"range", typed->range(found->span)},
          {"code", designer.secrets().hide(found->code)},
          {"documentation", designer.secrets().hide(found->documentation)}};
}

Json check_draft(Designer& designer, const Json& ask) {
  const Typed typed(designer, ask);
  const Draft& draft = typed.draft();
  Json json{{"type", type_label(draft.type())},
            {"problems", Json::array()},
            {"tokens", spell_tokens(typed.scope->tree(), *typed.text, draft.span(), typed.origin)}};
  for (const Diagnostic& mistake : draft.mistakes()) {
    json["problems"].emplace_back(designer.spell(mistake))["range"] = typed.range(mistake.at.span);
  }
  return json;
}

}  // namespace

Handlers typing_requests() {
  return {{"complete", complete}, {"signature", signature}, {"hover", hover}, {"checkDraft", check_draft}};
}

}  // namespace tenon::server
