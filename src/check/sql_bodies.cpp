#include "check/sql_bodies.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/suggest.h"
#include "check/user_functions.h"

namespace tenon::check {
namespace {

void check_products(const Frame& frame, const Node& body, std::set<std::string_view>& taken) {
  static const std::vector<std::string> products = {"sqlite", "postgres", "mariadb", "duckdb", "spark"};
  const std::vector<const Node*> words = body.all(Syntax::Word);
  if (words.empty() && !taken.insert("").second) {
    frame.error(codes::invalid_body, body, "only one `sql` body of a function may name no product");
  }
  for (const Node* word : words) {
    if (std::ranges::count(products, word->name) == 0) {
      const std::string hint = did_you_mean(word->name, products);
      frame.name_error(codes::unknown_name, *word, fmt::format("there is no SQL product `{}`", word->name),
                       hint.empty() ? fmt::format("the products are {}", fmt::join(products, ", ")) : hint);
    } else if (!taken.insert(word->name).second) {
      frame.name_error(codes::invalid_body, *word, fmt::format("this function already has a body for {}", word->name));
    }
  }
}

size_t check_parameter(const Frame& frame, const Node& use) {
  if (const Name* parameter = frame.find(use.name)) {
    frame.note_declaration(use, *parameter->declared);
    return parameter->slot;
  }
  std::vector<std::string> names;
  for (const Name& parameter : frame.names) names.emplace_back(parameter.text);
  frame.name_error(codes::unknown_name, use, fmt::format("this function has no parameter `{}`", use.name),
                   did_you_mean(use.name, names));
  return 0;
}

std::vector<plan::SqlPiece> check_fragment(const Frame& frame, const Node& fragment);

plan::SqlArgument check_argument(const Frame& frame, const Node& fragment) {
  const auto is_glue = [&](const Node* piece) { return frame.at(*piece).text().ends_with("\\,"); };
  return {check_fragment(frame, fragment), std::ranges::any_of(fragment.children, is_glue)};
}

plan::SqlPiece check_inner_call(const Frame& frame, const Node& call) {
  plan::SqlPiece piece{plan::SqlPiece::Kind::Call};
  std::vector<plan::SqlArgument> written;
  for (const Node* argument : call.children) written.push_back(check_argument(frame, *argument->value()));
  const project::Resolution resolution = frame.scope.resolve(call);
  if (resolution.problem) frame.session.report(*resolution.problem);
  const Location at = frame.name_at(call);
  if (resolution.problem || !resolution.definition || !frame.session.may_descend(1, at)) return piece;
  ++frame.session.depth;
  const auto function = check_function(frame.session, resolution.definition, at);
  const auto places = function ? match_user_arguments(frame, call, resolution.definition) : std::nullopt;
  --frame.session.depth;
  if (!places) return piece;
  piece.function = function->plan;
  for (const UserFunction::Parameter& parameter : function->parameters) {
    const size_t given = std::ranges::find(*places, piece.arguments.size()) - places->begin();
    piece.arguments.push_back(given < written.size() ? written[given]
                                                     : plan::SqlArgument{.fallback = parameter.fallback});
  }
  return piece;
}

std::vector<plan::SqlPiece> check_fragment(const Frame& frame, const Node& fragment) {
  std::vector<plan::SqlPiece> pieces;
  for (const Node* node : fragment.children) {
    if (node->kind == Syntax::SqlText) pieces.push_back({.text = std::string(node->name)});
    if (node->kind == Syntax::SqlCall) pieces.push_back(check_inner_call(frame, *node));
    if (node->kind == Syntax::SqlParameter) {
      pieces.push_back({.kind = plan::SqlPiece::Kind::Parameter, .parameter = check_parameter(frame, *node)});
    }
  }
  return pieces;
}

}  // namespace

std::vector<plan::SqlBody> check_sql_bodies(const Frame& frame, const Node& function) {
  std::set<std::string_view> taken;
  std::vector<plan::SqlBody> bodies;
  for (const Node* node : function.all(Syntax::Sql)) {
    check_products(frame, *node, taken);
    plan::SqlBody& body = bodies.emplace_back();
    for (const Node* word : node->all(Syntax::Word)) body.products.emplace_back(word->name);
    if (const Node* fragment = node->child(Syntax::SqlFragment)) body.pieces = check_fragment(frame, *fragment);
  }
  return bodies;
}

}  // namespace tenon::check
