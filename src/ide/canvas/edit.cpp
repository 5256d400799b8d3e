#include "ide/canvas/edit.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <set>

#include "ide/canvas/loose.h"
#include "ide/canvas/spelling.h"
#include "ide/refactor_guards.h"
#include "syntax/formatter.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace {

constexpr size_t longest_line = 110;

std::vector<const Node*> entries_of(const Node& holder) {
  std::vector<const Node*> entries;
  for (const Node* child : holder.children) {
    const bool is_in_head = child->kind == Syntax::Label || child->kind == Syntax::Word ||
                            child->kind == Syntax::Parameter || child->role == syntax::Role::Type ||
                            child->role == syntax::Role::Condition ||
                            (child->kind == Syntax::Argument && holder.kind != Syntax::Call);
    if (!is_in_head) entries.push_back(child);
  }
  return entries;
}

/// Where the node ends, with its comma if it has one.
uint32_t end_with_comma(const syntax::Tree& tree, const Node& node) {
  const Span next = tree.tokens()[tree.token_at(node.span.end)].span;
  return tree.file().text(next) == "," ? next.end : node.span.end;
}

}  // namespace

Edit::Edit(project::Workspace& workspace, const project::Scope& file) : file_(file), scope_(file), editor_(workspace) {
  require_sound(file_);
}

Edit::Edit(const Sheet& sheet)
    : sheet_(&sheet),
      file_(sheet.file()),
      scope_(sheet.scope()),
      editor_(sheet.workspace()),
      loose_count_(std::ranges::count_if(sheet.boxes(), &Part::is_loose)) {
  require_sound(file_);
}

bool Edit::starts_line(uint32_t offset) const {
  const SourceFile& file = scope_.file();
  return file.line_span(file.line_of(offset)).begin + indentation_at(file, offset).size() == offset;
}

void Edit::set_expression(const Node& expression, std::string_view text) {
  bool is_in_comment = false;
  for (const Node* above = &expression; above; above = above->parent) is_in_comment |= is_loose(*above);
  const TextEdit edit = replacement(expression, is_in_comment ? one_line(text) : std::string(text));
  replace(edit.span, edit.text);
}

void Edit::set_doc(const Node& node, std::string_view comment) {
  const uint32_t begin = span_with_doc(scope_.tree(), node).begin;
  std::string doc = spell_doc(comment);
  if (doc.empty() || starts_line(begin)) return replace({begin, node.span.begin}, indented(doc, margin(node)));
  const auto after_code = static_cast<uint32_t>(scope_.file().text().find_last_not_of(" \t", begin - 1) + 1);
  replace({after_code, node.span.begin}, indented('\n' + doc, fmt::format("{}  ", margin(node))));
}

void Edit::swap(const Node& one, const Node& other) {
  const Span first = span_with_doc(scope_.tree(), one);
  const Span second = span_with_doc(scope_.tree(), other);
  replace(first, file_.file().text(second));
  replace(second, file_.file().text(first));
}

void Edit::append_entries(const Node& holder, std::span<const std::string> entries) {
  const SourceFile& file = scope_.file();
  const std::vector<const Node*> present = entries_of(holder);
  const uint32_t closer = holder.span.end - 1;
  const bool has_commas = holder.kind == Syntax::Record || holder.kind == Syntax::RecordType;
  const std::string lines = fmt::format("\n{}", fmt::join(entries, "\n"));
  const std::string inner = !present.empty() && starts_line(present.back()->span.begin)
                                ? std::string(margin(*present.back()))
                                : fmt::format("{}  ", margin(holder));
  if (starts_line(closer)) {
    int line = file.line_of(closer) - 1;
    while (file.text(file.line_span(line)).find_first_not_of(" \t") == std::string_view::npos) --line;
    return insert(file.line_span(line).end, indented(lines, inner));
  }
  const std::string in_line = fmt::format("{}", fmt::join(entries, ", "));
  const bool fits_line = has_commas && !in_line.contains('\n');
  const int line = file.line_of(closer);
  const bool grows_too_long =
      file.line_of(holder.span.begin) == line && file.text(file.line_span(line)).size() + in_line.size() > longest_line;
  if (!present.empty() && has_commas && !grows_too_long) {
    return insert(present.back()->span.end, indented(", " + in_line, margin(*present.back())));
  }
  const auto after_code = static_cast<uint32_t>(file.text().find_last_not_of(" \t", closer - 1) + 1);
  const bool is_nested = holder.enclosing(Syntax::Record) || holder.enclosing(Syntax::RecordType);
  if (present.empty() && fits_line && is_nested && entries.size() < 4)
    return replace({after_code, closer}, fmt::format(" {} ", in_line));
  for (size_t index = 1; has_commas && index < present.size(); ++index) {
    replace({present[index - 1]->span.end, present[index]->span.begin}, '\n' + inner);
  }
  if (!present.empty() && file.line_of(holder.span.begin) == line) {
    const uint32_t first = present.front()->span.begin;
    replace({static_cast<uint32_t>(file.text().find_last_not_of(" \t", first - 1) + 1), first}, '\n' + inner);
  }
  replace({after_code, closer}, fmt::format("{}\n{}", indented(lines, inner), margin(holder)));
}

void Edit::remove_entries(std::span<const Node* const> entries) {
  const syntax::Tree& tree = scope_.tree();
  std::map<const Node*, std::set<const Node*>> by_holder;
  for (const Node* entry : entries) by_holder[entry->parent].insert(entry);
  for (const auto& [holder, gone] : by_holder) {
    const std::vector<const Node*> all = entries_of(*holder);
    const bool has_braces = holder->kind == Syntax::Record || holder->kind == Syntax::RecordType;
    if (gone.size() == all.size() && holder->kind == Syntax::Record) {
      replace({holder->span.begin + 1, holder->span.end - 1}, "");
      continue;
    }
    for (size_t first = 0; first < all.size(); ++first) {
      if (!gone.contains(all[first])) continue;
      size_t last = first;
      while (last + 1 < all.size() && gone.contains(all[last + 1])) ++last;
      const Span run{span_with_doc(tree, *all[first]).begin, end_with_comma(tree, *all[last])};
      const bool ends_line = last + 1 == all.size() || starts_line(span_with_doc(tree, *all[last + 1]).begin);
      if (first > 0 && ends_line && (has_braces ? !starts_line(run.begin) : last + 1 == all.size())) {
        replace({all[first - 1]->span.end, all[last]->span.end}, "");
      } else {
        editor_.remove(scope_, run);
      }
      first = last;
    }
  }
}

void Edit::insert_before(const Node& holder, const Node* next, std::string_view text) {
  if (!next) return append_entries(holder, std::array{std::string(text)});
  uint32_t at = next->span.begin;
  const std::span<const Span> comments = scope_.tree().comments_before(*next);
  for (auto comment = comments.rbegin(); comment != comments.rend() && starts_line(comment->begin); ++comment) {
    at = comment->begin;
  }
  if (starts_line(at)) return insert(at, indented(fmt::format("{}\n", text), margin(*next)));
  if (!text.starts_with("//")) return insert(at, fmt::format("{} ", text));
  insert(at, indented(fmt::format("\n{}\n", text), fmt::format("{}  ", margin(holder))));
}

void Edit::declare(std::string_view text) {
  const Node* previous = nullptr;
  for (const Node* node : scope_.tree().root().children) {
    if (node->kind != Syntax::Flow && node->kind != Syntax::Sync) {
      previous = node;
      continue;
    }
    const SourceFile& file = scope_.file();
    if (previous && starts_line(node->span.begin)) {
      return insert(file.line_span(file.line_of(previous->span.end)).end, fmt::format("\n\n{}", text));
    }
    return insert(span_with_doc(scope_.tree(), *node).begin, fmt::format("{}\n\n", text));
  }
  append_declaration(text);
}

void Edit::add_above_focus(std::string_view text) {
  const Node& holder = sheet_->declaration();
  if (holder.kind == Syntax::Function) return add_function_part(text, true);
  auto next = std::ranges::find(holder.children, sheet_->focus());
  while (next != holder.children.begin() && is_loose(*next[-1])) --next;
  insert_before(holder, next == holder.children.end() ? nullptr : *next, text);
}

Id Edit::add_loose(std::string_view expression) {
  const Node& holder = sheet_->declaration();
  const Node* next = sheet_->focus();
  // No step may follow a sync's `into`.
  if (const Node* into = holder.child(Syntax::Into); into && next->span.begin > into->span.begin) next = into;
  const std::string line = fmt::format("{}{}", loose_marker, one_line(expression));
  holder.kind == Syntax::Function ? add_function_part(line, true) : insert_before(holder, next, line);
  return fmt::format("loose:{}~", loose_count_++);
}

void Edit::remove_loose(const Part& box) {
  --loose_count_;
  editor_.remove(scope_, box.owner->span);
}

void Edit::add_function_part(std::string_view text, bool is_before_result) {
  (is_before_result ? parts_before_ : parts_after_).emplace_back(text);
}

void Edit::open_function_body() {
  const Node& function = sheet_->declaration();
  const Node* result = function.child(Syntax::Return);
  if (!result || result->variant != Variant::Short) {
    if (!result) parts_after_.insert(parts_after_.begin(), parts_before_.begin(), parts_before_.end());
    if (result && !parts_before_.empty())
      insert_before(function, result, fmt::to_string(fmt::join(parts_before_, "\n")));
    if (!parts_after_.empty()) append_entries(function, parts_after_);
    return;
  }
  const syntax::Tree& tree = scope_.tree();
  const uint32_t value = result->value()->span.begin;
  const size_t equals = tree.token_at(value) - 1;
  std::string head = " {", tail;
  for (const std::string& part : parts_before_) head += indented('\n' + part, "  ");
  for (const std::string& part : parts_after_) tail += indented('\n' + part, "  ");
  replace({tree.tokens()[equals - 1].span.end, value}, head + "\n  return ");
  insert(function.span.end, tail + "\n}");
}

void Edit::rescue_comments(std::vector<TextEdit>& edits) const {
  const SourceFile& file = file_.file();
  const std::string_view line_end = syntax::line_end_of(file.text());
  std::map<uint32_t, std::string> rescued;
  for (const Span comment : scope_.tree().comments()) {
    const std::string_view text = file.text(comment);
    auto edit = std::ranges::find_if(edits, [&](const TextEdit& each) { return contains(each.span, comment); });
    if (text.starts_with("///") || edit == edits.end()) continue;
    if (std::ranges::any_of(edits, [&](const TextEdit& each) { return each.text.contains(text); })) continue;
    // The start of the line, unless that is within a token or another edit.
    uint32_t at = edit->span.begin;
    for (uint32_t earlier = UINT32_MAX; at != earlier;) {
      earlier = at;
      at = file.line_span(file.line_of(at)).begin;
      at = std::min(at, scope_.tree().tokens()[scope_.tree().token_at(at)].span.begin);
      for (const TextEdit& other : edits) {
        if (other.span.begin < at && at < other.span.end) at = other.span.begin;
      }
    }
    rescued[at] += fmt::format("{}{}{}", indentation_at(file, at), text, line_end);
  }
  for (auto& [at, lines] : rescued) edits.insert(edits.begin(), {{at, at}, std::move(lines)});
  settle_edits(edits);
}

Outcome Edit::finish(std::vector<Id> select) {
  if (!parts_before_.empty() || !parts_after_.empty()) open_function_body();
  Outcome outcome{editor_.take(), std::move(select)};
  for (FileChange& change : outcome.changes) {
    change.before = file_.file().text();
    rescue_comments(change.edits);
    const std::unique_ptr<syntax::Tree> after = syntax::parse(SourceFile(change.shown, change.after()));
    if (after->diagnostics().empty()) continue;
    const Diagnostic& first = after->diagnostics().front();
    throw refusal(fmt::format("this would leave a mistake in line {}: {}", first.at.line(), first.message), first.hint);
  }
  return outcome;
}

}  // namespace tenon::ide::canvas
