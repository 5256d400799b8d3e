#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ide/canvas/edit.h"

namespace tenon::ide::canvas {

/// The lists that loops run over at some place, and the names of their items there.
using Reach = std::map<const Part*, std::string>;

/// A source field as a script names it within those loops.
std::string spell_source(const Part& field, const Reach& reach);
/// Its type there, which is a list for each list above it that no loop runs over.
Type type_in_reach(const Part& field, const Reach& reach);
/// The text of a box for another place, on one line. `null` stands for each of `dropped`, boxes or inputs.
std::string spell_box(const Sheet& sheet, const Part& box, const Reach& reach,
                      const std::set<const Part*>& dropped = {});
/// The box that only this place uses, or null.
const Part* own_box(const Part& place);

/// Gives fields, inputs and slots new expressions, and makes the records and loops that those need around them.
class Wiring {
 public:
  Wiring(Sheet& sheet, Edit& edit) : sheet_(sheet), edit_(edit) {}

  /// Plans a loop for each empty list above the place that a list above `source`, which may be null, can fill.
  Reach approach(const Part& place, const Part* source);
  /// Has a list of the target run over a list of the source.
  void loop(const Part& list, const Part& source);
  void assign(const Part& place, std::string text);
  void add_field(const Part& record, const std::string& name, const std::string& text);
  /// Makes the edits.
  void flush();

 private:
  struct Plan {
    std::string text;
    std::string head;  ///< `from x in xs map `
    const Part* list = nullptr;
    std::string item;
    std::vector<const Part*> children;
    std::vector<std::string> added;
  };

  Plan& plan(const Part& field);
  std::string item_name(const Part& list);
  std::vector<std::string> members(const Plan& planned);
  std::string spell_body(const Part& field);
  std::string spell(const Part& field);
  void write(const Part& field);
  void assign_input(const Part& input, const std::string& text);
  void assign_key(const Part& field, const std::string& text);
  void assign_attribute(const std::string& name, const std::string& text);

  Sheet& sheet_;
  Edit& edit_;
  std::map<const Part*, Plan> plans_;
  std::vector<const Part*> order_;
  std::set<std::string> new_names_;
  std::vector<std::string> keys_;
  std::vector<std::string> actions_;
};

}  // namespace tenon::ide::canvas
