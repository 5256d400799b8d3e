#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source_file.h"
#include "functions/builtin.h"
#include "types/type.h"
#include "values/value.h"

namespace tenon::plan {

/// Holds one name's value for each row. Slots are numbered from 0 within a flow, a global or a function, nested
/// queries included, and each is bound in one place.
using Slot = uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

/// Operands already have the types that their expression needs: the checker has put in every conversion.
enum class ExprKind : uint8_t {
  Constant,   ///< `constant`
  Variable,   ///< The slot `index`.
  Global,     ///< `Program::globals[index]`
  Source,     ///< The rows of `Program::sources[index]`, as a list.
  Flow,       ///< The rows of `Program::flows[index]`, as a list.
  Union,      ///< The operands, which are lists of this type, end to end.
  Field,      ///< Field `index` of the operand: a record, or lists of records to any depth.
  Record,     ///< An operand for each field.
  List,       ///< An operand for each item.
  Call,       ///< `binding` on the operands. `name` is the built-in's, or empty for a coercion.
  Apply,      ///< `function` on the operands, one for each parameter.
  Let,        ///< Puts the first operand in the slot `index`, and gives the second.
  If,         ///< Condition, then, else.
  And,        ///< Two operands; the second only where it matters.
  Or,         ///< Likewise.
  Coalesce,   ///< `??`; likewise.
  Try,        ///< The operand, or null where it fails.
  Query,      ///< `steps`, the first of which is a `From`; the operand is the `map`. It gives a list.
  Aggregate,  ///< Reads the slot `index`, which a `Group::Aggregate` filled, and raises the fault kept with it.
};

struct Function;
struct Step;

struct Expr {
  ExprKind kind = ExprKind::Constant;
  Type type;
  Location at;
  std::vector<Expr> operands;
  uint32_t index = 0;
  Value constant;
  std::string name;
  /// For a `Call`: which parameter of the built-in each operand is for.
  std::vector<size_t> parameters;
  std::shared_ptr<const functions::Binding> binding;
  std::shared_ptr<const Function> function;
  std::vector<Step> steps;
};

struct SqlArgument;

struct SqlPiece {
  enum class Kind : uint8_t { Text, Parameter, Call };

  Kind kind = Kind::Text;
  std::string text;
  size_t parameter = 0;
  std::shared_ptr<const Function> function;
  /// One for each parameter of `function`.
  std::vector<SqlArgument> arguments;
};

struct SqlArgument {
  std::vector<SqlPiece> pieces;
  /// It is written `a\,b`.
  bool is_list = false;
  /// The parameter's default, where the call leaves it out.
  std::optional<Expr> fallback;
};

struct SqlBody {
  /// None for the body that serves all others.
  std::vector<std::string> products;
  std::vector<SqlPiece> pieces;
};

/// A user's function, checked once and shared by its callers. The engine enters it once for a block, so a call costs
/// what the body written out would, and no nesting of calls makes a plan grow.
struct Function {
  std::string name;  ///< With its prefix.
  Location at;
  /// The parameters are the first slots.
  std::vector<Field> parameters;
  uint32_t slot_count = 0;
  /// A `lua` body is a `Call` on the parameters. It reads no source, flow or global.
  Expr body;
  std::vector<SqlBody> sql_bodies;
  /// Its `body` then only fails, and a parameter that takes any type has the type `null`.
  bool has_only_sql = false;
};

}  // namespace tenon::plan

// An expression holds steps, and a step holds expressions.
#include "plan/step.h"
