#pragma once

#include <functional>

#include "syntax/cursor.h"

namespace tenon::syntax {

/// The rules of the grammar, by recursive descent. Each gives a node whatever it finds.
class Grammar : private Cursor {
 public:
  using Cursor::Cursor;

  void read_script();

 private:
  /// Leaves room under `deepest_nesting` for the declaration and the step around an expression.
  static constexpr int deepest_expression = deepest_nesting - 20;

  // parser.cpp: names, brackets, and finding the way back after a mistake.
  Name name(std::string_view what);
  Name key();
  Name title();
  Node* word(std::string_view what);
  bool at_declaration() const;
  bool at_next_step() const;
  /// Reads up to and including `close`. `item` reads one item, or reports why it cannot and takes no token.
  void items(std::string_view close, const std::function<void()>& item, bool takes_steps = false);
  void block(const std::function<void()>& item);
  /// Reports that none of these keywords is here.
  void expected_one_of(std::string_view what, Words keywords);
  /// Runs a rule that may come back to itself.
  Node* nested(Node* (Grammar::*rule)());
  Node* within_height(Mark start, Node* node);
  Node* too_deep(Mark start);

  // parse_declarations.cpp
  Node* library();
  Node* declaration();
  Node* let(Mark start);
  Node* typed_name(Mark start, Kind kind);
  Node* endpoint();
  Node* function(Mark start);
  void function_part();
  Node* test(Mark start);
  Node* type();
  Node* any_type();
  void fields();

  // parse_flows.cpp
  Node* flow(Mark start);
  void label();
  Node* first_step();
  /// Null, with no token taken, if no step other than `map` starts here.
  Node* step(Mark start);
  Node* join(Mark start);
  Node* group(Mark start);
  Node* order(Mark start);
  Node* extract(Mark start);
  Node* destination(Kind kind);
  /// A keyword and an expression.
  Node* clause(Mark start, Kind kind, Role role = Role::Value);
  void assignment();

  // parse_syncs.cpp
  Node* sync(Mark start);
  Node* rule();
  void action();
  Node* guard();

  // parse_expressions.cpp
  Node* expression();
  Node* any_expression();
  Node* query();
  Node* conditional();
  Node* operation(int loosest);
  Node* operand(int loosest);
  Node* inverted();
  Node* signed_path();
  Node* path();
  Node* fields_of(Mark start, Node* record);
  Node* atom();
  Node* word_atom();
  Node* string();
  void member();
  void arguments();
  void argument();
  /// Reads items with commas between them, up to and including `close`.
  void separated(std::string_view close, const std::function<void()>& item);

  int depth_ = 0;
  bool reported_depth_ = false;
};

}  // namespace tenon::syntax
