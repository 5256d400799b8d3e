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

void check_parameter(const Frame& frame, const Node& use) {
  if (const Name* parameter = frame.find(use.name)) return frame.note_declaration(use, *parameter->declared);
  std::vector<std::string> names;
  for (const Name& parameter : frame.names) names.emplace_back(parameter.text);
  frame.name_error(codes::unknown_name, use, fmt::format("this function has no parameter `{}`", use.name),
                   did_you_mean(use.name, names));
}

void check_inner_call(const Frame& frame, const Node& call) {
  const project::Resolution resolution = frame.scope.resolve(call);
  if (resolution.problem) return frame.session.report(*resolution.problem);
  const Location at = frame.name_at(call);
  if (!resolution.definition || !frame.session.may_descend(1, at)) return;
  ++frame.session.depth;
  if (check_function(frame.session, resolution.definition, at))
    match_user_arguments(frame, call, resolution.definition);
  --frame.session.depth;
}

}  // namespace

void check_sql_bodies(const Frame& frame, const Node& function) {
  std::set<std::string_view> taken;
  for (const Node* body : function.all(Syntax::Sql)) {
    check_products(frame, *body, taken);
    syntax::walk(*body, [&](const Node& node) {
      if (node.kind == Syntax::SqlParameter) check_parameter(frame, node);
      if (node.kind == Syntax::SqlCall) check_inner_call(frame, node);
    });
  }
}

}  // namespace tenon::check
