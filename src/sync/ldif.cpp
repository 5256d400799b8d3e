#include <fmt/format.h>
#include <algorithm>

#include "sync/cells.h"
#include "sync/describe.h"
#include "sync/writes.h"

namespace tenon::sync {
namespace {

std::string line(std::string_view name, Cell value) {
  const bool is_plain = std::ranges::all_of(value, [](char byte) { return byte >= ' ' && byte <= '~'; }) &&
                        value.find_first_of(" :<") != 0 && !value.ends_with(' ');
  return is_plain ? fmt::format("{}: {}\n", name, value)
                  : fmt::format("{}:: {}\n", name, spell_cell(Kind::Bytes, value));
}

/// A secret is a comment, so that the file can set no password to its mask.
std::string lines(const Changes& changes, const Modification& modification, bool is_insert) {
  static constexpr std::string_view operations[] = {"replace", "add", "delete"};
  const std::string& name = changes.attributes[modification.attribute].name;
  if (is_secret(name)) return fmt::format("# {}: ********\n", name);
  std::string text = is_insert ? "" : line(operations[static_cast<size_t>(modification.kind)], name);
  for (const Cell value : modification.values) text += line(name, value);
  return is_insert ? text : text + "-\n";
}

std::string record(const Changes& changes, const Write& write) {
  static constexpr std::string_view types[] = {"add", "modify", "moddn", "delete"};
  const bool is_insert = write.kind == Write::Kind::Insert;
  std::string text = line("dn", write.dn) + line("changetype", types[static_cast<size_t>(write.kind)]);
  for (const std::string& name : is_insert ? changes.classes : TextList()) text += line("objectClass", name);
  for (const Modification& modification : write.modifications) text += lines(changes, modification, is_insert);
  if (write.kind == Write::Kind::Rename) {
    const auto [first, parent] = split_dn(write.new_dn);
    text +=
        line("newrdn", first) + line("deleteoldrdn", write.keeps_old_values ? "0" : "1") + line("newsuperior", parent);
  }
  return text + "\n";
}

}  // namespace

void print_ldif(Changes& changes, Schema& schema, const Print& print) {
  const Send send = [&](std::span<const Write> writes, const std::function<void(size_t)>&) {
    for (const Write& write : writes) print(record(changes, write));
  };
  send_changes(changes, schema, send, [](Change&) {});
}

}  // namespace tenon::sync
