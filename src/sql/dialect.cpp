#include "sql/dialect.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>

namespace tenon::sql {
namespace {

std::array<const Dialect*, 5> all_dialects() {
  return {&sqlite_dialect(), &postgres_dialect(), &mariadb_dialect(), &duckdb_dialect(), &spark_dialect()};
}

}  // namespace

std::string quote_standard_text(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) quoted.append(byte == '\'' ? 2 : 1, byte);
  return quoted + "'";
}

std::string hex_digits(std::string_view bytes) {
  std::string digits;
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return digits;
}

bool has_control_characters(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return static_cast<uint8_t>(byte) < ' '; });
}

std::vector<std::string> dialect_names() {
  std::vector<std::string> names;
  for (const Dialect* dialect : all_dialects()) names.emplace_back(dialect->name);
  return names;
}

const Dialect* find_dialect(std::string_view name) {
  for (const Dialect* dialect : all_dialects())
    if (dialect->name == name) return dialect;
  return nullptr;
}

}  // namespace tenon::sql
