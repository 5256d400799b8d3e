#include "ide/canvas/colours.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace tenon::ide::canvas {
namespace {

using Syntax = syntax::Kind;

std::optional<Colour> colour_of_name(const syntax::Node& node) {
  switch (node.kind) {
    case Syntax::NamedType:
    case Syntax::RecordType:
    case Syntax::TypeAlias:
      return Colour::Type;
    case Syntax::Call:
    case Syntax::Endpoint:
    case Syntax::Function:
      return Colour::Function;
    case Syntax::Field:
    case Syntax::FieldType:
    case Syntax::Member:
    case Syntax::Assign:
    case Syntax::Clear:
    case Syntax::SyncKey:
      return Colour::Field;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::vector<std::pair<Span, Colour>> find_colours(const syntax::Tree& tree) {
  // A word that names nothing is a keyword.
  std::unordered_map<uint32_t, std::optional<Colour>> names;
  syntax::walk(tree.root(), [&](const syntax::Node& node) {
    if (!node.name.empty()) names[node.name_span.begin] = colour_of_name(node);
  });
  std::vector<std::pair<Span, Colour>> colours;
  for (const syntax::Token& token : tree.tokens()) {
    using enum syntax::TokenKind;
    std::optional<Colour> colour;
    if (token.kind == String) colour = Colour::String;
    if (token.kind == Number || token.kind == Duration) colour = Colour::Number;
    if (token.kind == Param) colour = Colour::Param;
    if (token.kind == Word || token.kind == Qualified || token.kind == Key) {
      const auto name = names.find(token.span.begin);
      colour = name == names.end() ? Colour::Keyword : name->second;
    }
    if (colour) colours.emplace_back(token.span, *colour);
  }
  for (const Span comment : tree.comments()) colours.emplace_back(comment, Colour::Comment);
  std::ranges::sort(colours, {}, [](const auto& each) { return each.first.begin; });
  return colours;
}

}  // namespace tenon::ide::canvas
