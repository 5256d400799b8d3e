#include "ide/canvas/spelling.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"
#include "syntax/string_literal.h"

namespace tenon::ide::canvas {
namespace {

constexpr int tightest = 9;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

int precedence(const Node& node) {
  if (node.kind == Syntax::Query || node.kind == Syntax::If) return 0;
  if (node.kind != Syntax::Binary && node.kind != Syntax::Unary) return tightest;
  switch (node.variant) {
    case Variant::Or:
      return 1;
    case Variant::And:
      return 2;
    case Variant::Not:
      return 3;
    case Variant::Fallback:
    case Variant::Concatenate:
      return 5;
    case Variant::Add:
    case Variant::Subtract:
      return 6;
    case Variant::Multiply:
    case Variant::Divide:
    case Variant::Remainder:
      return 7;
    case Variant::Negate:
      return 8;
    default:
      return 4;
  }
}

std::unique_ptr<syntax::Tree> parse_expression(std::string_view text) {
  return parse_piece("let x = ", text, "", "expression");
}

const Node& expression_in(const syntax::Tree& tree) { return *tree.root().children[0]->value(); }

bool needs_brackets(const Node& place, std::string_view text) {
  const Node& outer = *place.parent;
  const bool is_owner = outer.kind == Syntax::Field || outer.kind == Syntax::Spread;
  if (!is_owner && outer.kind != Syntax::Binary && outer.kind != Syntax::Unary) return false;
  const std::unique_ptr<syntax::Tree> tree = parse_expression(text);
  const Node& inner = expression_in(*tree);
  if (precedence(inner) == tightest) return is_owner && inner.kind == Syntax::Number;
  if (is_owner) return true;
  const bool chains = place.role == syntax::Role::Left && precedence(outer) != 4;
  if (inner.variant == outer.variant) return !chains;
  if (inner.variant == Variant::Fallback || outer.variant == Variant::Fallback) return true;
  return precedence(inner) < precedence(outer) + !chains;
}

}  // namespace

std::unique_ptr<syntax::Tree> parse_piece(std::string_view before, std::string_view text, std::string_view after,
                                          std::string_view what) {
  text = trimmed(text);
  std::unique_ptr<syntax::Tree> tree = syntax::parse(SourceFile("", fmt::format("{}{}\n{}", before, text, after)));
  if (!tree->diagnostics().empty()) {
    const Diagnostic& first = tree->diagnostics().front();
    throw usage_error(fmt::format("this {} has a mistake: {}", what, first.message), first.hint);
  }
  if (tree->root().children.size() != 1) throw usage_error(fmt::format("this is more than one {}", what));
  if (!tree->comments().empty() && tree->comments().back().end == before.size() + text.size()) {
    throw usage_error(fmt::format("this {} ends in a comment", what), "write it in the field for comments");
  }
  return tree;
}

std::string checked_expression(std::string_view text) {
  parse_expression(text);
  return std::string(trimmed(text));
}

std::string checked_type(std::string_view text) {
  parse_piece("type x = ", text, "", "type");
  return one_line(text);
}

std::string checked_key(std::string_view name) {
  if (name.empty() || name == "@" || name.find_first_of("`\r\n") != name.npos) {
    throw usage_error(fmt::format("{} cannot name a field", quote_value(name)));
  }
  return syntax::spell_key(name);
}

std::string one_line(std::string_view code) {
  if (code.find_first_of("\n/") == code.npos) return std::string(trimmed(code));
  const SourceFile file("", std::string(code));
  std::string line;
  uint32_t end = 0;
  for (const syntax::Token& token : syntax::lex(code).tokens) {
    if (token.kind == syntax::TokenKind::End) break;
    if (!line.empty() && token.span.begin > end) line += ' ';
    const std::string_view text = file.text(token.span);
    const bool spans_lines = token.kind == syntax::TokenKind::String && text.contains('\n');
    line += spans_lines ? syntax::spell_string(syntax::read_string(file, token.span).value) : std::string(text);
    end = token.span.end;
  }
  return line;
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  bool is_in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    result += text[at];
    is_in_string ^= result.ends_with(R"(""")") && !result.ends_with(R"("""")");
    if (text[at] == '\n' && !is_in_string && !text.substr(at + 1).starts_with('\n')) result += margin;
  }
  return result;
}

std::string spell_doc(std::string_view comment) {
  std::string doc;
  for (std::string_view rest = trimmed(comment); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    doc += line.empty() ? "///\n" : fmt::format("/// {}\n", line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return doc;
}

std::string spell_member(std::string_view key, std::string_view value) {
  const std::string spelled = syntax::spell_key(key);
  if ((value == spelled && syntax::is_name(value)) || value.ends_with("." + spelled)) {
    const std::unique_ptr<syntax::Tree> tree = parse_expression(value);
    const Node* root = path_root(expression_in(*tree));
    if (root && root->kind == Syntax::Name && !value.starts_with('(')) return std::string(value);
  }
  return fmt::format("{}: {}", spelled, value);
}

std::string spell_record(std::span<const std::string> members) {
  constexpr size_t longest_inline = 60;
  if (members.empty()) return "{}";
  const std::string line = fmt::format("{{ {} }}", fmt::join(members, ", "));
  if (line.size() <= longest_inline && !line.contains('\n')) return line;
  return indented(fmt::format("{{\n{}", fmt::join(members, "\n")), "  ") + "\n}";
}

std::string fresh_name(std::string_view like, const std::function<bool(const std::string&)>& is_taken) {
  std::string stem;
  for (const unsigned char letter : like) {
    if (std::isalnum(letter) || letter >= 0x80) {
      stem += static_cast<char>(std::tolower(letter));
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (!syntax::is_name(stem)) stem = syntax::is_name("the_" + stem) && !stem.empty() ? "the_" + stem : "value";
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{}{}", stem, number);
  return name;
}

std::string as_operand(std::string_view expression) {
  const bool is_tight = precedence(expression_in(*parse_expression(expression))) == tightest;
  return is_tight ? std::string(expression) : fmt::format("({})", expression);
}

TextEdit replacement(const Node& expression, std::string_view text, const Node* excerpt) {
  const Node& outer = *expression.parent;
  if (outer.kind == Syntax::Member &&
      (outer.variant == Variant::Short || (text == outer.name && syntax::is_name(text)))) {
    return {outer.span, spell_member(outer.name, text)};
  }
  std::string fitted = needs_brackets(expression, text) ? fmt::format("({})", text) : std::string(text);
  const Node* holder = &outer;
  while (holder->kind == Syntax::Field && holder != excerpt) holder = holder->parent;
  if (holder->kind == Syntax::Member && holder->variant == Variant::Short) {
    fitted = fmt::format("{}: {}", syntax::spell_key(holder->name), fitted);
  }
  return {expression.span, std::move(fitted)};
}

bool is_spellable(const Type& type) {
  return !check::has_part(
      type, [](const Type& part) { return part.is(Kind::Null) || part.is(Kind::Invalid) || part.is_lazy(); });
}

const Node& without_brackets(const Node& expression) {
  return expression.kind == Syntax::Brackets ? without_brackets(*expression.value()) : expression;
}

bool is_null(const Node* expression) { return !expression || without_brackets(*expression).variant == Variant::Null; }

bool is_literal(const Node& expression) {
  const Node& bare = without_brackets(expression);
  if (bare.variant == Variant::Negate) return bare.value()->kind == Syntax::Number;
  return bare.kind == Syntax::Number || bare.kind == Syntax::Duration || bare.kind == Syntax::String ||
         bare.kind == Syntax::Constant;
}

const Node* path_root(const Node& expression) {
  if (expression.kind == Syntax::Field) return path_root(*expression.value());
  return expression.kind == Syntax::Name || expression.kind == Syntax::ParamName ? &expression : nullptr;
}

bool contains(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

}  // namespace tenon::ide::canvas
