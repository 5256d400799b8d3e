#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "plan/program.h"
#include "sql/layers.h"
#include "sql/refusal.h"
#include "sql/rules.h"
#include "sql/translate.h"

namespace tenon::sql {

/// The rows after some steps. A bad record is not dropped: it passes every step with its message in a column, as it
/// does in Tenon's engine, so no reordering by an optimizer can raise an error that Tenon would not, or lose one.
struct Rows {
  size_t layer = 0;
  /// The column of the message, if a row can be bad.
  std::string fault;
  /// The items of an ORDER BY that gives their order.
  std::vector<std::string> order;
  /// The script has asked for that order.
  bool is_sorted = false;
  /// The conditions that `fault` already covers.
  std::set<std::string> covered;
};

using Slots = std::map<plan::Slot, Term>;

/// One statement in the making.
class Composer {
 public:
  Composer(const plan::Program& program, const Settings& settings)
      : program(program), settings(settings), dialect(*settings.dialect), layers(dialect) {}

  /// Fills in a pattern as a rule's is.
  std::string format(std::string_view pattern, const std::vector<std::string>& operands = {}) const;
  std::string quote(std::string_view text) const { return dialect.quote_text(text); }
  std::string quote_name(std::string_view name) const;
  /// Null if any piece is.
  std::string concatenate(std::vector<std::string> pieces) const;
  bool has(std::string_view name, const std::vector<Term>& operands = {}) const;
  /// Writes the operation by its rule. Without `guarded`, the caller knows that no guard can be true.
  Term apply(std::string_view name, std::vector<Term> operands, const Type& result, bool guarded = true);
  [[noreturn]] void refuse(std::string reason) const;

  /// The value's own hazards and refusal now count.
  Term use(Term term);
  /// Gives SQL that is short enough to repeat.
  std::string share(const std::string& sql, std::string_view hint = "value");
  std::string column(const std::string& sql, std::string_view hint, bool varies = false);
  /// Starts a layer over the present one.
  void stack(std::string_view hint, std::vector<std::string> clauses);

  void add_hazard(Code code, std::string condition, std::string culprit = {});
  /// The same, and gives the SQL with null for the rows that fail.
  std::string unless(Code code, const std::string& condition, const std::string& sql, std::string culprit = {});
  /// Translates what is worked out only where the condition, which is asked for only if needed, is true.
  Term when(const std::function<std::string()>& condition, const std::function<Term()>& translate);
  /// Takes out the hazards from that place on which `try` would catch.
  std::vector<Hazard> take_catchable(size_t first);
  /// SQL for the message of the first of them that applies, or for null.
  std::string message_of(std::span<const Hazard> some);
  /// Takes out the hazards from that place on, and gives SQL that raises an error for them and is otherwise the value.
  std::string raising(size_t first, const std::string& value);
  /// Moves the hazards into the fault column.
  void settle();
  /// Keeps the rows for which the condition is true, and the bad ones.
  void filter(const std::string& condition, std::string_view hint = "where");
  /// A column that numbers the rows in order, and from now on stands for it.
  std::string position();
  std::string order_by() const;

  const plan::Program& program;
  const Settings& settings;
  const Dialect& dialect;
  Layers layers;
  Rows rows;
  Slots slots;
  /// Of the present step, in the order that Tenon would meet them.
  std::vector<Hazard> hazards;
  /// For each input whose bad records cannot travel with the rows: a layer, and its fault column.
  std::vector<std::pair<std::string, std::string>> side_faults;
  Location at;
  /// Within `where` or `on`, an equality is written so that it can use an index.
  bool in_condition = false;
  int branch_depth = 0;
  /// No column may be added: in `on`, and in a branch with an `sql` body, which may well raise an error.
  bool must_inline = false;
  bool in_on = false;
  size_t bodies_used = 0;
  size_t varying_values = 0;
  size_t expressions_seen = 0;
  std::shared_ptr<const plan::Connection> connection;
  /// Statements that come first, such as the views of files.
  std::vector<std::string> preparations;
  std::vector<Failure> faults;

 private:
  std::string message_of(const Hazard& hazard);
};

}  // namespace tenon::sql
