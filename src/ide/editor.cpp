#include "ide/editor.h"

#include <fmt/format.h>
#include <algorithm>

#include "ide/call_graph.h"
#include "syntax/formatter.h"

namespace tenon::ide {
namespace {

using project::Scope;
using syntax::Kind;
using syntax::Node;

std::string real_path(const Scope& file) {
  std::error_code ignored;
  return std::filesystem::is_symlink(file.path(), ignored) ? std::filesystem::weakly_canonical(file.path(), ignored)
                                                           : file.path();
}

bool starts_line(const SourceFile& file, uint32_t offset) {
  return file.line_span(file.line_of(offset)).begin + indentation_at(file, offset).size() == offset;
}

uint32_t after_blanks(std::string_view text, uint32_t at) {
  return static_cast<uint32_t>(std::min(text.find_first_not_of(" \t", at), text.size()));
}

uint32_t before_blanks(std::string_view text, uint32_t at) {
  return static_cast<uint32_t>(text.substr(0, at).find_last_not_of(" \t") + 1);
}

/// Widens what is to be removed, so that it leaves no empty line and no stray space.
Span with_surroundings(const SourceFile& file, Span span) {
  const std::string_view text = file.text();
  const int first = file.line_of(span.begin);
  int last = file.line_of(span.end);
  const uint32_t end = after_blanks(text, span.end);
  if (end != file.line_span(last).end) return {span.begin, end};
  if (!starts_line(file, span.begin)) return {before_blanks(text, span.begin), end};
  const auto is_blank = [&](int line) {
    return line < 1 || line > file.line_count() ||
           after_blanks(text, file.line_span(line).begin) == file.line_span(line).end;
  };
  const bool ends_file = text.find_first_not_of(" \t\r\n", end) == std::string_view::npos;
  if (ends_file) {
    return {file.line_span(first > 1 && is_blank(first - 1) ? first - 1 : first).begin,
            static_cast<uint32_t>(text.size())};
  }
  if (is_blank(first - 1) && is_blank(last + 1)) ++last;
  return {file.line_span(first).begin, file.line_span(last + 1).begin};
}

std::optional<Span> comma_after(const syntax::Tree& tree, const Node& item) {
  if (item.parent->kind == Kind::SqlCall) return std::nullopt;
  const Span next = tree.tokens()[tree.token_at(item.span.end)].span;
  return tree.file().text(next) == "," ? std::optional(next) : std::nullopt;
}

std::vector<const Node*> items_of(const Node& owner) {
  return owner.all(owner.kind == Kind::Function ? Kind::Parameter : Kind::Argument);
}

}  // namespace

std::string_view indentation_at(const SourceFile& file, uint32_t offset) {
  const uint32_t begin = file.line_span(file.line_of(offset)).begin;
  return file.text({begin, after_blanks(file.text(), begin)});
}

Span span_with_doc(const syntax::Tree& tree, const Node& node) {
  Span span = node.span;
  const std::span<const Span> comments = tree.comments_before(node);
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    if (!tree.file().text(*comment).starts_with("///")) break;
    span.begin = comment->begin;
  }
  return span;
}

FileChange& Editor::change_of(const Scope& file) {
  const auto [known, is_new] = changes_.try_emplace(real_path(file));
  if (is_new) known->second = {file.path(), file.file().path(), file.file().text()};
  return known->second;
}

void Editor::replace(const Scope& file, Span span, std::string_view text) {
  std::string fitted;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') {
      fitted += syntax::line_end_of(file.file().text());
    } else if (!text.substr(at).starts_with("\r\n")) {
      fitted += text[at];
    }
  }
  if (fitted != file.file().text(span)) change_of(file).edits.push_back({span, std::move(fitted)});
}

void Editor::remove(const Scope& file, const Node& node) { remove(file, span_with_doc(file.tree(), node)); }

void Editor::remove(const Scope& file, Span span) { replace(file, with_surroundings(file.file(), span), ""); }

void Editor::remove_item(const Scope& file, const Node& item) {
  const syntax::Tree& tree = file.tree();
  const std::vector<const Node*> items = items_of(*item.parent);
  const auto place = std::ranges::find(items, &item);
  const Node* previous = place == items.begin() ? nullptr : place[-1];
  const Node* next = &item == items.back() ? nullptr : place[1];
  Span span = span_with_doc(tree, item);
  if (item.parent->kind == Kind::SqlCall) {
    if (next) return replace(file, {span.begin, next->span.begin}, "");
    return replace(file, {previous ? previous->span.end : span.begin, span.end}, "");
  }
  if (const std::optional<Span> comma = comma_after(tree, item)) {
    if (after_blanks(tree.file().text(), span.end) == comma->begin) {
      span.end = comma->end;
    } else {
      replace(file, *comma, "");
    }
  } else if (previous && !next) {
    const bool is_beside = tree.comments_before(item).empty() && !starts_line(tree.file(), span.begin);
    if (is_beside) return replace(file, {previous->span.end, span.end}, "");
    if (const std::optional<Span> before = comma_after(tree, *previous)) replace(file, *before, "");
  }
  replace(file, with_surroundings(tree.file(), span), "");
}

void Editor::append_item(const Scope& file, const Node& owner, std::string_view text) {
  const syntax::Tree& tree = file.tree();
  const std::vector<const Node*> items = items_of(owner);
  if (items.empty()) {
    const bool in_sql = owner.kind == Kind::SqlCall;
    return insert(file, in_sql ? owner.span.end - 1 : tree.tokens()[tree.token_at(owner.name_span.end)].span.end, text);
  }
  const Node& last = *items.back();
  if (owner.kind != Kind::SqlCall && starts_line(tree.file(), last.span.begin)) {
    const std::optional<Span> comma = comma_after(tree, last);
    const uint32_t end = comma ? comma->end : last.span.end;
    if (tree.tokens()[tree.token_at(end)].starts_line) {
      if (!comma) insert(file, end, ",");
      return insert(file, tree.file().line_span(tree.file().line_of(end)).end,
                    fmt::format("\n{}{}{}", indentation_at(tree.file(), last.span.begin), text, comma ? "," : ""));
    }
  }
  insert(file, last.span.end, fmt::format(", {}", text));
}

void Editor::append_declaration(const Scope& file, std::string_view text) {
  const std::string& all = file.file().text();
  const bool has_gap = all.empty() || all.ends_with("\n\n") || all.ends_with("\n\r\n");
  insert(file, static_cast<uint32_t>(all.size()),
         fmt::format("{}{}\n",
                     has_gap               ? ""
                     : all.ends_with('\n') ? "\n"
                                           : "\n\n",
                     text));
}

void Editor::create(const std::filesystem::path& path, std::string text) {
  std::erase(text, '\r');
  changes_[path.native()] = {path, workspace_.display(path), std::nullopt, {{{}, std::move(text)}}};
}

void Editor::require(const Scope& file, std::string_view prefix) {
  if (file.may_use(prefix)) return;
  const auto earlier = required_.lower_bound({&file, ""});
  const bool is_first = file.library()->children.empty() && (earlier == required_.end() || earlier->first != &file);
  if (required_.emplace(&file, prefix).second) {
    insert(file, file.library()->span.end, fmt::format("{} {}", is_first ? " requires" : ",", prefix));
  }
}

Changes Editor::take() {
  Changes changes;
  for (auto& [path, change] : changes_) {
    settle_edits(change.edits);
    changes.push_back(change);
  }
  return changes;
}

Changes Editor::finish() {
  Changes changes = take();
  const std::unique_ptr<project::Workspace> trial = workspace_.fork();
  for (const FileChange& change : changes) trial->set_text(change.path, change.after());
  for (const Scope* file : files_) {
    const auto edited = changes_.find(real_path(*file));
    if (edited != changes_.end() && edited->second.path != file->path())
      trial->set_text(file->path(), edited->second.after());
  }
  for (const FileChange& change : changes) {
    const Diagnostics now = name_problems(trial->open(change.path));
    if (now.empty()) continue;
    const Diagnostics earlier = change.before ? name_problems(workspace_.open(change.path)) : Diagnostics();
    for (const Diagnostic& problem : now) {
      if (std::ranges::count(now, problem.code, &Diagnostic::code) >
          std::ranges::count(earlier, problem.code, &Diagnostic::code)) {
        throw refusal(fmt::format("this would break {}: {}", problem.at.to_string(), problem.message), problem.hint);
      }
    }
  }
  return changes;
}

}  // namespace tenon::ide
