#include "connect/ldap/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "connect/ldap/codes.h"
#include "formats/ldif/record.h"

namespace tenon::connect::ldap {
namespace {

constexpr size_t nowhere = SIZE_MAX;
/// Bounds the memory where a server does not page.
constexpr size_t most_received = 1000;
constexpr std::string_view range_option = ";range=";

/// For a DN as servers spell it.
size_t depth_of(std::string_view dn) {
  size_t depth = dn.empty() ? 0 : 1;
  for (size_t at = 0; at < dn.size(); at += dn[at] == '\\' ? 2 : 1) depth += dn[at] == ',';
  return depth;
}

}  // namespace

Search::Search(Link& link, const Schema& schema, Query query)
    : link_(link), schema_(schema), query_(std::move(query)), base_depth_(depth_of(query_.base)) {
  for (const std::string& attribute : query_.attributes) {
    const std::string name = schema_.name_of(attribute);
    const auto found = std::ranges::find(names_, name);
    places_.push_back(name == "dn" ? nowhere : static_cast<size_t>(found - names_.begin()));
    if (found == names_.end() && name != "dn") names_.push_back(name);
  }
  values_.resize(names_.size());
  entry_.values.resize(places_.size());
  link_.revive();
  request_page({});
}

const Entry* Search::next() {
  do {
    while (received_.empty() && !has_ended_) receive();
    if (received_.empty()) return nullptr;
    current_.clear();
    for (auto& values : values_) values.clear();
    entry_.dn = read_entry(current_.emplace_back(std::move(received_.front())));
    received_.pop_front();
    while (!rests_.empty()) {
      const Rest rest = std::move(rests_.back());
      rests_.pop_back();
      read_rest(rest);
    }
  } while (query_.scope == LDAP_SCOPE_CHILDREN && depth_of(entry_.dn) == base_depth_);
  for (size_t i = 0; i < places_.size(); ++i) {
    entry_.values[i] = places_[i] == nowhere ? std::span(&entry_.dn, 1) : std::span(values_[places_[i]]);
  }
  return &entry_;
}

void Search::request_page(std::string_view cookie) {
  LDAPControl* page = nullptr;
  berval place = berval_of(cookie);
  if (query_.scope != LDAP_SCOPE_BASE && page_size_ > 0) {
    link_.expect_sent(api().ldap_create_page_control(link_.handle(), page_size_, &place, 0, &page));
  }
  const std::unique_ptr<LDAPControl, void (*)(LDAPControl*)> owned(page, api().ldap_control_free);
  const int scope = query_.scope == LDAP_SCOPE_CHILDREN ? LDAP_SCOPE_SUBTREE : query_.scope;
  request_ = send(query_.base, scope, query_.filter, names_, page);
}

int Search::send(const std::string& base, int scope, const std::string& filter, const TextList& attributes,
                 LDAPControl* control) const {
  std::vector<const char*> names;
  for (const std::string& name : attributes) names.push_back(name.c_str());
  if (names.empty()) names.push_back(LDAP_NO_ATTRS);
  names.push_back(nullptr);
  LDAPControl* controls[] = {control, nullptr};
  int request = 0;
  const int code =
      api().ldap_search_ext(link_.handle(), base.c_str(), scope, filter.c_str(), const_cast<char**>(names.data()), 0,
                            control ? controls : nullptr, nullptr, nullptr, LDAP_NO_LIMIT, &request);
  if (code == LDAP_FILTER_ERROR) throw failure_of({code});
  link_.expect_sent(code);
  return request;
}

/// Takes a whole page and asks for the next, which the server then prepares while this one is worked on.
void Search::receive() {
  link_.throw_if_interrupted();
  while (received_.size() < most_received) {
    Message message = link_.await(request_);
    const int type = api().ldap_msgtype(message.get());
    if (type == LDAP_RES_SEARCH_RESULT) return end_page(link_.outcome_of(message));
    if (type == LDAP_RES_SEARCH_REFERENCE) check_reference(message);
    if (type != LDAP_RES_SEARCH_ENTRY) continue;
    is_first_page_ = false;
    received_.push_back(std::move(message));
  }
}

void Search::end_page(const Outcome& outcome) {
  // OpenLDAP refuses a page over its limit, and does not tell the limit.
  if (outcome.code == LDAP_ADMINLIMIT_EXCEEDED && is_first_page_ && page_size_ > 0) {
    page_size_ /= 5;
    return request_page({});
  }
  if (outcome.code != LDAP_SUCCESS) throw failure_of(outcome);
  is_first_page_ = false;
  has_ended_ = outcome.cookie.empty();
  if (!has_ended_) request_page(outcome.cookie);
}

void Search::check_reference(const Message& message) const {
  if (query_.ignores_referrals) return;
  char** urls = nullptr;
  api().ldap_parse_reference(link_.handle(), message.get(), &urls, nullptr, 0);
  Failure failure = failure_of({LDAP_REFERRAL, urls && *urls ? *urls : ""});
  api().ber_memvfree(reinterpret_cast<void**>(urls));
  failure.hint = "a part of this tree is on another server: choose a base without it, or add `referrals: \"ignore\"`";
  throw failure;
}

std::string_view Search::read_entry(const Message& message) {
  BerElement* cursor = nullptr;
  berval dn{};
  int code = api().ldap_get_dn_ber(link_.handle(), message.get(), &cursor, &dn);
  const auto free_cursor = [](BerElement* element) { api().ber_free(element, 0); };
  const std::unique_ptr<BerElement, decltype(free_cursor)> owned(cursor);
  while (code == LDAP_SUCCESS) {
    berval description{};
    berval* values = nullptr;
    code = api().ldap_get_attribute_ber(link_.handle(), message.get(), cursor, &description, &values);
    const std::unique_ptr<void, void (*)(void*)> owned_values(values, api().ber_memfree);
    if (code == LDAP_SUCCESS && !description.bv_val) return view_of(dn);
    if (code == LDAP_SUCCESS) add_values(view_of(description), values);
  }
  throw failure_of({code});
}

/// Active Directory gives a long attribute in parts: `member;range=0-1499`, and at last `member;range=1500-*`.
void Search::add_values(std::string_view description, const berval* values) {
  const size_t range = description.contains(';') ? formats::ldif::lower_case(description).find(range_option) : nowhere;
  const size_t place = place_of(description.substr(0, range));
  if (place == nowhere) return;
  const size_t known = values_[place].size();
  for (; values && values->bv_val; ++values) values_[place].push_back(view_of(*values));
  if (range == nowhere) return;
  saw_range_ = true;
  const std::string_view bounds = description.substr(range + range_option.size());
  if (bounds == fmt::format("{}-*", known)) return;
  if (values_[place].size() == known || bounds != fmt::format("{}-{}", known, values_[place].size() - 1)) {
    throw failure_of({LDAP_PROTOCOL_ERROR, fmt::format("the values of {} do not fit that range", description)});
  }
  rests_.push_back({place, std::string(description.substr(0, range))});
}

size_t Search::place_of(std::string_view description) {
  if (const auto known = seen_.find(description); known != seen_.end()) return known->second;
  const auto found = std::ranges::find(names_, schema_.name_of(description));
  return seen_[std::string(description)] =
             found == names_.end() ? nowhere : static_cast<size_t>(found - names_.begin());
}

void Search::read_rest(const Rest& rest) {
  const std::string part = fmt::format("{}{}{}-*", rest.name, range_option, values_[rest.place].size());
  const int request = send(std::string(entry_.dn), LDAP_SCOPE_BASE, Query().filter, {part}, nullptr);
  saw_range_ = false;
  Message message = link_.await(request);
  for (; api().ldap_msgtype(message.get()) != LDAP_RES_SEARCH_RESULT; message = link_.await(request)) {
    if (api().ldap_msgtype(message.get()) == LDAP_RES_SEARCH_ENTRY)
      read_entry(current_.emplace_back(std::move(message)));
  }
  const Outcome outcome = link_.outcome_of(message);
  if (outcome.code != LDAP_SUCCESS) throw failure_of(outcome);
  if (saw_range_) return;
  throw failure_of({LDAP_NO_SUCH_ATTRIBUTE, fmt::format("the rest of `{}` in {} is missing", rest.name, entry_.dn)});
}

Failure Search::failure_of(const Outcome& outcome) const {
  Failure failure = outcome.to_failure(codes::search_incomplete,
                                       fmt::format("cannot read all the entries of {}", quote_value(query_.base)));
  if (outcome.code == LDAP_SIZELIMIT_EXCEEDED || outcome.code == LDAP_TIMELIMIT_EXCEEDED ||
      outcome.code == LDAP_ADMINLIMIT_EXCEEDED) {
    failure.hint = "have the server's limit raised for this account; OpenLDAP's for paged searches is `size.prtotal`";
  }
  if (outcome.code == LDAP_NO_SUCH_OBJECT) failure.hint = "the base does not exist, or this account may not see it";
  if (outcome.code == LDAP_INVALID_DN_SYNTAX) failure.hint = "the base is a DN, such as ou=people,dc=example,dc=org";
  return failure;
}

Schema read_schema(Link& link) {
  const Schema none;
  const auto read_one = [&](Query query, const auto& use) {
    Search search(link, none, std::move(query));
    while (const Entry* entry = search.next()) use(entry->values);
  };
  Schema schema;
  try {
    std::string place;
    read_one({.attributes = {"subschemaSubentry"}}, [&](const auto& values) {
      if (!values[0].empty()) place = values[0][0];
    });
    if (place.empty()) return schema;
    read_one({place, LDAP_SCOPE_BASE, "(objectClass=subschema)", {"attributeTypes", "objectClasses"}},
             [&](const auto& values) { schema = Schema(values[0], values[1]); });
  } catch (const Failure& failure) {
    if (failure.code != codes::search_incomplete || failure.may_pass) throw;
  }
  return schema;
}

}  // namespace tenon::connect::ldap
