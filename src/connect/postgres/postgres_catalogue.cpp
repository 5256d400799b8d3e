#include <algorithm>

#include "connect/database/column_types.h"
#include "connect/postgres/postgres_link.h"
#include "connect/postgres/postgres_types.h"

namespace tenon::connect::postgres {
namespace {

constexpr const char* table_query = R"(
  SELECT oid, oid::regclass, relkind IN ('v', 'm'), row_security_active(oid) FROM pg_class
  WHERE oid = to_regclass($1) AND relkind IN ('r', 'p', 'v', 'm', 'f'))";

// A domain counts as the type under it.
constexpr const char* columns_query = R"(
  WITH RECURSIVE typed AS (
    SELECT attnum, atttypid AS type, atttypmod AS modifier FROM pg_attribute
    WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT attnum, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = type AND typtype = 'd')
  SELECT attname, type, modifier, format_type(type, modifier), attnotnull, atthasdef OR attidentity <> '', attgenerated <> '',
    CASE WHEN collname <> 'default' THEN collname::text
         WHEN collname = 'default' THEN (
           SELECT CASE WHEN to_jsonb(d)->>'datlocprovider' = 'i' THEN 'icu' ELSE datcollate::text END
           FROM pg_database d WHERE datname = current_database()) END
  FROM typed JOIN pg_type t ON t.oid = type AND typtype <> 'd'
    JOIN pg_attribute a ON attrelid = $1::oid AND a.attnum = typed.attnum
    LEFT JOIN pg_collation c ON c.oid = attcollation
  ORDER BY a.attnum)";

constexpr const char* keys_query = R"(
  SELECT indexrelid, indisprimary, attname
  FROM pg_index CROSS JOIN generate_series(0, indnkeyatts - 1) AS place
    JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place]
  WHERE indrelid = $1::oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
  ORDER BY indisprimary DESC, indexrelid, place)";

constexpr const char* cascades_query = R"(
  SELECT DISTINCT conrelid::regclass FROM pg_constraint
  WHERE confrelid = $1::oid AND confdeltype IN ('c', 'n', 'd') AND conparentid = 0)";

plan::TableColumn make_column(std::string name, uint32_t oid, int modifier) {
  const WireType* wire = find_wire_type(oid);
  plan::TableColumn column{
      .name = std::move(name), .type = wire ? wire->kind : Kind::Text, .declared = std::string(wire ? wire->name : "")};
  column.is_exact = wire && oid != uuid_oid && wire->name != "real";
  // A length or precision is stored with the 4 bytes of a value's header added.
  const int bounds = std::max(modifier - 4, 0);
  if (column.type.is(Kind::Decimal)) {
    set_decimal_type(column, bounds >> 16, ((bounds & 0x7FF) ^ 0x400) - 0x400);
  } else if (wire && wire->kind == Kind::Text) {
    column.max_length = bounds;
  } else if (wire && modifier >= 0) {
    column.fraction_digits = std::min(modifier & 0xFFFF, 6);
  }
  return column;
}

}  // namespace

std::optional<plan::Table> describe_table(Link& link, const std::string& name) {
  const std::vector<TextList> found = link.ask(table_query, plan::quote_table("postgres", name));
  if (found.empty()) return std::nullopt;
  const std::string& oid = found[0][0];
  plan::Table table{.is_view = found[0][2] == "t", .identity = found[0][1]};
  table.has_row_security = found[0][3] == "t";
  for (const TextList& row : link.ask(columns_query, oid)) {
    plan::TableColumn& column = table.columns.emplace_back(make_column(row[0], std::stoul(row[1]), std::stoi(row[2])));
    column.declared = row[3];
    column.not_null = row[4] == "t";
    column.has_default = row[5] == "t";
    column.is_computed = row[6] == "t";
    column.collation = row[7];
  }
  std::string index;
  for (const TextList& row : link.ask(keys_query, oid)) {
    if (std::exchange(index, row[0]) != row[0]) table.keys.emplace_back();
    table.has_primary_key |= row[1] == "t";
    table.keys.back().push_back(row[2]);
  }
  for (const TextList& row : link.ask(cascades_query, oid)) table.cascades.push_back(row[0]);
  return table;
}

plan::Table describe_result(const PGresult* result) {
  const Client& pq = client();
  plan::Table table;
  for (int column = 0; column < pq.PQnfields(result); ++column)
    table.columns.push_back(
        make_column(pq.PQfname(result, column), pq.PQftype(result, column), pq.PQfmod(result, column)));
  return table;
}

}  // namespace tenon::connect::postgres
