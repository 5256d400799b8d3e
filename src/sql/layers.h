#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sql/dialect.h"

namespace tenon::sql {

/// One named SELECT of a WITH clause.
struct Layer {
  struct Column {
    std::string sql;
    std::string name;
  };

  std::string name;
  /// It starts with `*`.
  bool passes_all = true;
  std::vector<Column> columns;
  /// From `FROM` on, a line for each.
  std::vector<std::string> clauses;
  /// A column that is added sees the rows that the layer gives.
  bool is_open = true;
  /// The engine must not merge it into the next.
  bool is_fenced = false;
};

/// The WITH clause of one statement. No two columns have one name, so SQL that is right in one layer stays right in all
/// that pass it on.
class Layers {
 public:
  explicit Layers(const Dialect& dialect) : dialect_(dialect) {}

  /// A plain name like the hint, which is no keyword and has not been given out.
  std::string fresh_name(std::string_view hint);
  void reserve(std::string_view name);
  size_t add(Layer layer, std::string_view hint);
  Layer& operator[](size_t index) { return layers_[index]; }
  /// Works the SQL out in the layer, or else in a new one above it, which `layer` then becomes. Gives the column's
  /// name. SQL that `varies` never shares a column.
  std::string add_column(size_t& layer, const std::string& sql, std::string_view hint, bool varies);
  bool is_column(const std::string& sql) const { return weights_.contains(sql); }

  /// The WITH clause and the SELECT that follows it. Columns that nothing reads are left out.
  std::string print(const std::string& select) const;

 private:
  const Dialect& dialect_;
  std::vector<Layer> layers_;
  std::set<std::string> reserved_;
  /// For each name, about how long its SQL is once an optimizer has put every column that it reads in its place.
  std::map<std::string, size_t, std::less<>> weights_;
};

}  // namespace tenon::sql
