#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ide/canvas/part.h"
#include "ide/changes.h"

/// Pieces of a script as text.
namespace tenon::ide::canvas {

/// Parses `before + text + after`, and throws a usage error if that has a mistake, or if `text` is more than one
/// piece or ends in a comment. `what` names the piece.
std::unique_ptr<syntax::Tree> parse_piece(std::string_view before, std::string_view text, std::string_view after,
                                          std::string_view what);
/// Each gives the text without the white space around it, or throws a usage error.
std::string checked_expression(std::string_view text);
std::string checked_type(std::string_view text);
std::string checked_key(std::string_view name);

/// The same tokens on one line, without comments.
std::string one_line(std::string_view code);
/// Puts the margin before each line but the first, and those within triple quotes.
std::string indented(std::string_view text, std::string_view margin);
/// `///` lines, each with its line end.
std::string spell_doc(std::string_view comment);
/// `key: value`, or the value alone where it ends in the key.
std::string spell_member(std::string_view key, std::string_view value);
/// On one line if that is short.
std::string spell_record(std::span<const std::string> members);
/// A name like the text, for which `is_taken` is false.
std::string fresh_name(std::string_view like, const std::function<bool(const std::string&)>& is_taken);

/// In brackets, unless it is a name, field, call or the like.
std::string as_operand(std::string_view expression);
/// The edit that puts another expression in this one's place, with the key or brackets that it needs there.
/// `excerpt` is an expression around it whose text is being copied elsewhere, and so needs no field name.
TextEdit replacement(const Node& expression, std::string_view text, const Node* excerpt = nullptr);

/// Whether a script could declare it.
bool is_spellable(const Type& type);

const Node& without_brackets(const Node& expression);
bool is_null(const Node* expression);
bool is_literal(const Node& expression);
/// For `a.b.c`, the Name `a`; null for an expression that is no such path.
const Node* path_root(const Node& expression);
bool contains(Span outer, Span inner);

}  // namespace tenon::ide::canvas
