#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/scope.h"

namespace tenon::ide {

/// Where a value comes from. It needs no types and no data: a list stands for its items, as the language lets it.
struct Provenance {
  enum class Kind : uint8_t { Unnamed, Field, Variable, Function, Source, Param };
  struct Field {
    std::string_view name;
    const Provenance* value;
  };

  Kind kind = Kind::Unnamed;
  std::string name;
  const project::Scope* scope = nullptr;
  /// The member, `let`, call, declaration or field of a shape.
  const syntax::Node* node = nullptr;

  // Of a Function.
  project::Definition callee;          ///< Absent for a built-in.
  const Provenance* caller = nullptr;  ///< The call within whose function this call stands.
  bool is_opened = false;              ///< The calls in its body are in the graph too.

  /// What bears on every part of the value.
  std::vector<const Provenance*> inputs;
  /// What the value may be, or copies its other fields from.
  std::vector<const Provenance*> copies;
  std::vector<Field> fields;
  /// The fields that it does not copy.
  std::vector<std::string_view> omitted;
  /// It may have fields that the text does not name.
  bool is_open = false;
  int depth = 0;
};

/// Owns the provenances of one script, and takes them apart.
class ProvenanceGraph {
 public:
  struct Leaf {
    std::string path;  ///< "customer.name", or with `*` for the fields that the text does not name.
    const Provenance* value;
  };

  /// Throws a Failure once the graph has outgrown any real script.
  const Provenance* add(Provenance value);
  /// Null if the value has no such field.
  const Provenance* field(const Provenance& record, std::string_view name);
  const std::vector<std::string_view>& field_names(const Provenance& record);
  std::vector<Leaf> leaves(const Provenance& row);

 private:
  const Provenance* find_field(const Provenance& record, std::string_view name);
  const Provenance* source_field(const Provenance& source, std::string_view name);
  void add_leaves(const Provenance& value, const std::string& path, int depth, std::vector<Leaf>& found);

  std::deque<Provenance> values_;
  std::map<std::pair<const Provenance*, std::string>, const Provenance*> known_fields_;
  std::map<const Provenance*, std::vector<std::string_view>> known_names_;
};

/// Visits all that bears on the roots, each once and after what it bears on. `level` counts the visits above it that
/// returned true.
void visit_origins(std::span<const Provenance* const> roots,
                   const std::function<bool(const Provenance& value, int level)>& visit);

}  // namespace tenon::ide
