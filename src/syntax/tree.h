#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/source_file.h"
#include "syntax/token.h"

namespace tenon::syntax {

/// What a node is. Each comment gives the node's `name` in quotes, then its children in order: `.Role` is the child
/// with that role, and a bare `Kind` is a child with no role. `?` is optional, `*` any number, `+` at least one.
///
/// A child that is not optional is there even after a syntax error, as an `Error` node, and a missing name is "". Only
/// `+` may then be none. Every such case has its diagnostic in the tree, so a reader need not report it again.
enum class Kind : uint8_t {
  Script,   ///< Library? then any of Param, Let, TypeAlias, Connection, Source, Target, Function, Flow, Sync, Test
  Library,  ///< "prefix" Word* (the required prefixes)
  Word,     ///< "word": a required prefix, an SQL product or a rule's event
  Error,    ///< Stands where an expression, type, call or string could not be read.

  Param,       ///< "name" .Type .Value? (the default)
  Let,         ///< "name" .Value. Also a step, a function's part and an action.
  TypeAlias,   ///< "name" .Type
  Connection,  ///< "name" .Value (an Endpoint)
  Source,      ///< "name" .Value (an Endpoint) .Type? (the shape of one row)
  Target,      ///< "name" .Value (an Endpoint) .Type?
  Endpoint,    ///< "csv" Argument*
  Argument,    ///< "name", or "" if by position; .Value. `a\,b` is a List with the variant Glued.

  // Types. The variant is Required after a `!`.
  NamedType,   ///< "decimal" or "prefix::name" Argument*
  ListType,    ///< .Type
  MapType,     ///< .Type: `{ *: T }`
  RecordType,  ///< Argument* FieldType*. The name is "record" for `record(…) { … }`, else "".
  FieldType,   ///< "key" .Type

  Function,   ///< "name" Parameter* .Type? (the result), then any of Let, Palette, Return, Sql, Lua, Example.
  Parameter,  ///< "name" .Type? .Value? (the default)
  Palette,    ///< .Value (a String)
  Return,     ///< .Value. `function f(x) = e` has one Return, with the variant Short.
  Sql,        ///< Word* (the products) .Value (a String) .Body (an SqlFragment: the same text, taken apart)
  Lua,        ///< .Value (a String). The code's first line is the line on which that node begins.
  Example,    ///< .Value

  SqlFragment,   ///< Any of SqlText, SqlParameter, SqlCall
  SqlText,       ///< "the text", to be passed on as it is
  SqlParameter,  ///< "name", without the `$`
  SqlCall,       ///< "prefix::name" Argument*, each with an SqlFragment as its .Value

  // Steps. In a Flow or Sync each may begin with a Label child (see Node::label).
  Flow,      ///< "name" From, further steps, Map? Into? Rejects?
  Label,     ///< "name"
  From,      ///< "name" .Value (the input)
  Join,      ///< "name" .Value (the input) .Condition. Variants: Inner to Nest.
  Where,     ///< .Condition
  Require,   ///< .Condition .Else (the message)
  Group,     ///< Binding*, of which `group all` has none
  Binding,   ///< "name" .Value
  Order,     ///< SortKey+
  SortKey,   ///< .Value. Variant: Descending or None.
  Distinct,  ///< .Value+
  Limit,     ///< .Value
  Extract,   ///< Argument* Part+
  Part,      ///< "name" .Value .Condition? (`where`) .Time (`at`) .Match? (`on`)
  Pause,     ///< .Value (a Duration)
  Map,       ///< .Value
  Into,      ///< .Value (an Endpoint, or the Name of a target)
  Rejects,   ///< .Value (the same)

  Sync,        ///< "name" Argument* From, further steps, Into Rejects? SyncKey+ EntryName? Event? Rule+
  SyncKey,     ///< "key" .Value
  EntryName,   ///< .Value: the `dn` clause
  Event,       ///< .Value
  Rule,        ///< "title" Word* (the events) .Condition?, then any of Let, Assign, Clear, CallAction, Verdict
  Assign,      ///< "key" .Value Guard?. Variants: Set, Add (for `add`), Remove.
  Guard,       ///< .Condition? (for When) .Else? (a Clear with no name for `else clear`). Variants: UnlessNull to When.
  Clear,       ///< "key"
  CallAction,  ///< .Value
  Verdict,     ///< Variants: Abort, Delete, Stop.

  Test,    ///< "title", then any of Given, Expect
  Given,   ///< "name" .Value. The variant is OfParam for `given $name`; the name has no `$`.
  Expect,  ///< .Value

  // Expressions.
  Query,      ///< From, further steps, Map
  If,         ///< .Condition .Value .Else
  Binary,     ///< .Left .Right. Variants: Or to Remainder. The parser reports a `??` that lacks brackets.
  Unary,      ///< .Value. Variants: Not, Negate, IsNull, IsNotNull.
  Field,      ///< "key" .Value (the record). While it is being typed, `r.` has the name "" at the dot's end.
  Call,       ///< "name" or "prefix::name" Argument*
  Name,       ///< "name"
  ParamName,  ///< "name", without the `$`
  Number,     ///< "1.50", as written, with no sign
  Duration,   ///< "250ms", as written
  String,     ///< "the value", with escapes decoded and CRLF as LF
  Constant,   ///< Variants: Null, True, False.
  List,       ///< .Value*
  Record,     ///< Any of Member, Spread
  Member,     ///< "key" .Value. With the variant Short (`total`, `o.id`) the key is the value's last name.
  Spread,     ///< .Value
  Brackets,   ///< .Value: `( … )`
};

/// What a child is to its parent.
enum class Role : uint8_t { None, Value, Type, Condition, Else, Left, Right, Body, Time, Match };

// clang-format off
enum class Variant : uint8_t {
  None, Required, Short, Glued, Descending, OfParam,
  Inner, Left, Right, Full, Semi, Anti, Lookup, Nest,
  Or, And, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, In, NotIn, Fallback, Concatenate,
  Add, Subtract, Multiply, Divide, Remainder,
  Not, Negate, IsNull, IsNotNull,
  Null, True, False,
  Set, Remove, UnlessNull, UnlessEmpty, UnlessBlank, When, Abort, Delete, Stop,
};
// clang-format on

/// No tree is deeper, so code may recurse over one.
inline constexpr int deepest_nesting = 500;

struct Node {
  Kind kind = Kind::Error;
  Role role = Role::None;
  Variant variant = Variant::None;
  bool damaged = false;  ///< There is a syntax error in it.
  uint16_t height = 1;
  Span span;  ///< From its first token to its last.
  /// Where the name is written, with any quotes, `$` or prefix; for a Binary or Unary, the operator.
  Span name_span;
  /// A key is decoded: `` `Unit Price` `` is "Unit Price", `@id` is "@id", and `#text` is "#text".
  std::string_view name;
  const Node* parent = nullptr;
  std::span<const Node* const> children;

  /// The first such child, or null.
  const Node* child(Role wanted) const;
  const Node* child(Kind wanted) const;
  /// Every such child: `for (const Node* argument : call.all(Kind::Argument))`.
  std::vector<const Node*> all(Role wanted) const;
  std::vector<const Node*> all(Kind wanted) const;
  const Node* value() const { return child(Role::Value); }
  const Node* type() const { return child(Role::Type); }
  const Node* condition() const { return child(Role::Condition); }
  /// The nearest such node above this one, or null.
  const Node* enclosing(Kind wanted) const;

  /// A step's label, or "".
  std::string_view label() const;
  /// True from From to Map, and for a Let.
  bool is_step() const;
  /// The halves of "prefix::name"; the prefix is "" if there is none.
  std::string_view prefix() const;
  std::string_view short_name() const;
};

/// Calls `visit(node)` for a node and all below it, parents first.
template <class Visit>
void walk(const Node& node, Visit&& visit) {
  visit(node);
  for (const Node* child : node.children) walk(*child, visit);
}

/// A parsed file. Its tokens and comments, with the white space between them, are every byte of the text.
class Tree {
 public:
  explicit Tree(SourceFile file) : file_(std::move(file)) {}

  const SourceFile& file() const { return file_; }
  const Node& root() const { return *root_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// In order, ending with one of kind End.
  std::span<const Token> tokens() const { return tokens_; }
  /// Each `//` or `///` comment without its line end, in order.
  std::span<const Span> comments() const { return comments_; }

  std::string_view text(const Node& node) const { return file_.text(node.span); }
  Location location(const Node& node) const { return {&file_, node.span}; }
  Location name_location(const Node& node) const { return {&file_, node.name_span}; }

  /// The comments between the node and the token before it.
  std::span<const Span> comments_before(const Node& node) const;
  /// The `///` lines before the node, without their slashes, joined by line ends.
  std::string doc(const Node& node) const;
  /// The innermost node that holds the offset or ends at it.
  const Node& node_at(uint32_t offset) const;
  /// The index of the first token that ends after the offset.
  size_t token_at(uint32_t offset) const;

 private:
  friend class Cursor;

  SourceFile file_;
  Arena arena_;
  std::vector<Token> tokens_;
  std::vector<Span> comments_;
  Diagnostics diagnostics_;
  const Node* root_ = nullptr;
};

}  // namespace tenon::syntax
