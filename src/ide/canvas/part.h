#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "syntax/tree.h"
#include "types/type.h"

namespace tenon::ide::canvas {

using syntax::Node;
using syntax::Variant;
using Syntax = syntax::Kind;
using Id = std::string;

/// What one canvas shows.
struct View {
  std::filesystem::path path;
  Syntax kind = Syntax::Flow;  ///< Flow, Sync or Function.
  std::string name;
  Id step;  ///< Empty for the last.

  bool operator==(const View&) const = default;
};

enum class Sort : uint8_t {
  Source,  ///< A name in reach, or a field of one.
  Target,  ///< A field of the result.
  Slot,    ///< An expression of a step.
  Box,
  Input,  ///< Of a box.
  Step,
  Loop,
  Rule,
  Action,
};

enum class LinkKind : uint8_t { Value, Loop, Spread, Key };

/// One thing that is drawn, and the syntax that it stands for.
struct Part {
  Sort sort;
  Id id;
  std::string name;
  /// A field's own type, whatever lists are around it.
  Type type;
  /// For a box: what it feeds, which is null if it is loose or named.
  Part* parent = nullptr;
  std::vector<Part*> children;
  /// The expression that it holds or is; or the step, rule or action.
  const Node* node = nullptr;
  /// What holds that: a Member, Spread, Call, Let, Assign, or the equality of a key. For a root, what binds its name.
  const Node* owner = nullptr;
  /// For a target field: `node` without the loop or the brackets of a list around it.
  const Node* body = nullptr;
  /// The FieldType that declares a field, and the RecordType that declares its children.
  const Node* declaration = nullptr;
  const Node* shape = nullptr;

  /// Where its link comes from.
  Part* feed = nullptr;
  LinkKind link = LinkKind::Value;
  /// The innermost loop around it.
  Part* loop = nullptr;
  /// For a loop: the lists that it runs over, and the names of their items.
  std::vector<std::pair<const Part*, std::string>> items;

  bool is_declared = false;  ///< A target field whose type does not come from its expression.
  bool is_item = false;      ///< The items of a list of plain values, or an input that repeats.
  bool is_missing = false;
  bool is_loose = false;
  bool is_optional = false;
  bool has_children = false;  ///< They were made, which for a schema's record happens only on demand.
  std::string comment;
  std::string signature;  ///< For an input: its parameter, as in `fill?: text`.
  Diagnostics problems;

  bool is_list() const { return type.is(Kind::List); }
  bool takes_link() const { return sort == Sort::Target || sort == Sort::Slot || sort == Sort::Input; }
  /// The record literal that holds a target field's children, if there is one.
  const Node* record() const { return body && body->kind == Syntax::Record ? body : nullptr; }
};

}  // namespace tenon::ide::canvas
