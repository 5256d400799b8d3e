#include "connect/ldap/requests.h"

#include <fmt/format.h>

#include <algorithm>

#include "connect/ldap/dn.h"
#include "connect/ldap/matching.h"

namespace tenon::connect::ldap {
namespace {

constexpr size_t most_in_flight = 16;

void ensure_value(const Schema& schema, std::string_view attribute, const std::string& value, Request& request) {
  const AttributeType* type = schema.find(attribute);
  const std::string name(type ? type->name : attribute);
  const auto change = std::ranges::find(request.changes, name, &Change::attribute);
  if (change == request.changes.end()) return request.changes.push_back({LDAP_MOD_REPLACE, name, {value}});
  const Matching matching = type ? type->matching : Matching::Bytes;
  const auto is_equal = [&](const std::string& other) {
    return other == value || form_of(schema, matching, other) == form_of(schema, matching, value);
  };
  if (std::ranges::none_of(change->values, is_equal)) change->values.push_back(value);
}

}  // namespace

std::string Request::describe_failure() const {
  if (kind == Kind::Rename) return fmt::format("cannot rename {} to {}", quote_value(dn), quote_value(new_dn));
  const std::string_view verb = kind == Kind::Insert ? "add" : kind == Kind::Modify ? "change" : "delete";
  return fmt::format("cannot {} {}", verb, quote_value(dn));
}

void complete_entry(const Schema& schema, const TextList& classes, Request& request) {
  for (const std::string& name : classes) ensure_value(schema, "objectClass", name, request);
  if (const std::optional<SplitDn> split = split_dn(request.dn)) {
    for (const NamingValue& naming : split->values) ensure_value(schema, naming.attribute, naming.value, request);
  }
}

bool Pipeline::is_full() const { return tags_.size() >= most_in_flight || !unsent_.empty(); }

void Pipeline::send(const Request& request, size_t tag) {
  if (tags_.empty()) link_.revive();
  int number = 0;
  int code = LDAP_INVALID_DN_SYNTAX;
  // The library would end the DN at a NUL, and so name another entry.
  if (!request.dn.contains('\0')) {
    if (request.kind == Request::Kind::Delete) {
      code = api().ldap_delete_ext(link_.handle(), request.dn.c_str(), nullptr, nullptr, &number);
    } else {
      code = request.kind == Request::Kind::Rename ? send_rename(request, number) : send_changes(request, number);
    }
  }
  if (code == LDAP_INVALID_DN_SYNTAX) return unsent_.push_back(tag);
  link_.expect_sent(code);
  tags_[number] = tag;
}

int Pipeline::send_changes(const Request& request, int& number) const {
  const bool adds = request.kind == Request::Kind::Insert;
  size_t value_count = 0;
  for (const Change& change : request.changes) value_count += change.values.size();
  // Each has room for all that it gets, as the next points into it.
  std::vector<berval> values;
  std::vector<berval*> value_lists;
  std::vector<LDAPMod> changes;
  std::vector<LDAPMod*> change_list;
  values.reserve(value_count);
  value_lists.reserve(value_count + request.changes.size());
  changes.reserve(request.changes.size());
  for (const Change& change : request.changes) {
    if (change.values.empty() && (adds || change.operation != LDAP_MOD_REPLACE)) continue;
    LDAPMod& added = changes.emplace_back();
    added.mod_op = change.operation | LDAP_MOD_BVALUES;
    added.mod_type = const_cast<char*>(change.attribute.c_str());
    added.mod_bvalues = value_lists.data() + value_lists.size();
    for (const std::string& value : change.values) value_lists.push_back(&values.emplace_back(berval_of(value)));
    value_lists.push_back(nullptr);
    change_list.push_back(&added);
  }
  change_list.push_back(nullptr);
  const auto call = adds ? api().ldap_add_ext : api().ldap_modify_ext;
  return call(link_.handle(), request.dn.c_str(), change_list.data(), nullptr, nullptr, &number);
}

int Pipeline::send_rename(const Request& request, int& number) const {
  const std::optional<SplitDn> from = split_dn(request.dn);
  const std::optional<SplitDn> to = split_dn(request.new_dn);
  if (!from || !to) return LDAP_INVALID_DN_SYNTAX;
  const std::string parent(to->parent);
  return api().ldap_rename(link_.handle(), request.dn.c_str(), to->rdn.c_str(),
                           from->parent == parent ? nullptr : parent.c_str(), !request.keeps_old_values, nullptr,
                           nullptr, &number);
}

Pipeline::Answer Pipeline::take() {
  if (!unsent_.empty()) {
    Answer answer{unsent_.back(), {LDAP_INVALID_DN_SYNTAX}};
    unsent_.pop_back();
    return answer;
  }
  while (true) {
    const Message message = link_.await(LDAP_RES_ANY);
    if (api().ldap_msgtype(message.get()) == LDAP_RES_INTERMEDIATE) continue;
    if (const auto sent = tags_.extract(api().ldap_msgid(message.get()))) {
      return {sent.mapped(), link_.outcome_of(message)};
    }
  }
}

}  // namespace tenon::connect::ldap
