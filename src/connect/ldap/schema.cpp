#include "connect/ldap/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <set>

#include "base/fault.h"
#include "base/suggest.h"
#include "connect/ldap/codes.h"
#include "connect/ldap/library.h"
#include "formats/ldif/record.h"

namespace tenon::connect::ldap {
namespace {

using formats::ldif::lower_case;

struct Rule {
  std::string_view name;
  std::string_view oid;
  Matching matching;
};

/// Any other rule is taken to compare bytes, as those for integers and booleans do.
constexpr Rule rules[] = {
    {"objectidentifiermatch", "2.5.13.0", Matching::Oid},
    {"distinguishednamematch", "2.5.13.1", Matching::Dn},
    {"caseignorematch", "2.5.13.2", Matching::CaseIgnore},
    {"caseexactmatch", "2.5.13.5", Matching::CaseExact},
    {"numericstringmatch", "2.5.13.8", Matching::Digits},
    {"caseignorelistmatch", "2.5.13.11", Matching::CaseIgnoreList},
    {"telephonenumbermatch", "2.5.13.20", Matching::Telephone},
    {"uniquemembermatch", "2.5.13.23", Matching::DnAndUid},
    {"generalizedtimematch", "2.5.13.27", Matching::Time},
    {"caseexactia5match", "1.3.6.1.4.1.1466.109.114.1", Matching::CaseExact},
    {"caseignoreia5match", "1.3.6.1.4.1.1466.109.114.2", Matching::CaseIgnore},
    {"uuidmatch", "1.3.6.1.1.16.2", Matching::CaseIgnore},
};

struct Syntax {
  std::string_view oid;
  Kind kind = Kind::Text;
  /// Active Directory names no matching rules: its syntaxes imply them.
  Matching implied = Matching::Bytes;
  bool needs_binary = false;
};

constexpr Syntax syntaxes[] = {
    {"1.3.6.1.4.1.1466.115.121.1.4", Kind::Bytes},                          // Audio
    {"1.3.6.1.4.1.1466.115.121.1.5", Kind::Bytes},                          // Binary
    {"1.3.6.1.4.1.1466.115.121.1.7", Kind::Bool},                           // Boolean
    {"1.3.6.1.4.1.1466.115.121.1.8", Kind::Bytes, Matching::Bytes, true},   // Certificate
    {"1.3.6.1.4.1.1466.115.121.1.9", Kind::Bytes, Matching::Bytes, true},   // Certificate List
    {"1.3.6.1.4.1.1466.115.121.1.10", Kind::Bytes, Matching::Bytes, true},  // Certificate Pair
    {"1.3.6.1.4.1.1466.115.121.1.12", Kind::Text, Matching::Dn},            // DN
    {"1.3.6.1.4.1.1466.115.121.1.15", Kind::Text, Matching::CaseIgnore},    // Directory String
    {"1.3.6.1.4.1.1466.115.121.1.23", Kind::Bytes},                         // Fax
    {"1.3.6.1.4.1.1466.115.121.1.24", Kind::Timestamp, Matching::Time},     // Generalized Time
    {"1.3.6.1.4.1.1466.115.121.1.27", Kind::Int},                           // Integer
    {"1.3.6.1.4.1.1466.115.121.1.28", Kind::Bytes},                         // JPEG
    {"1.3.6.1.4.1.1466.115.121.1.38", Kind::Text, Matching::Oid},           // OID
    {"1.3.6.1.4.1.1466.115.121.1.40", Kind::Bytes},                         // Octet String
    {"1.3.6.1.4.1.1466.115.121.1.49", Kind::Bytes, Matching::Bytes, true},  // Supported Algorithm
    {"1.2.840.113556.1.4.905", Kind::Text, Matching::CaseIgnore},           // Case-Ignore String
    {"1.2.840.113556.1.4.906", Kind::Int},                                  // Large Integer
    {"1.2.840.113556.1.4.907", Kind::Bytes},                                // Security Descriptor
};

Matching find_matching(const char* rule) {
  if (!rule) return Matching::None;
  const std::string name = lower_case(rule);
  const auto* found =
      std::ranges::find_if(rules, [&](const Rule& each) { return each.name == name || each.oid == name; });
  return found == std::end(rules) ? Matching::Bytes : found->matching;
}

Syntax find_syntax(const char* oid) {
  const auto* found = std::ranges::find(syntaxes, std::string_view(oid ? oid : ""), &Syntax::oid);
  return found == std::end(syntaxes) ? Syntax{} : *found;
}

TextList texts_of(char** list) {
  TextList texts;
  for (; list && *list; ++list) texts.emplace_back(*list);
  return texts;
}

/// Those that cannot be parsed are left out.
template <class Definition>
auto parse_all(std::span<const std::string_view> texts, Definition* (*parse)(const char*, int*, const char**, unsigned),
               void (*free)(Definition*)) {
  std::vector<std::unique_ptr<Definition, decltype(free)>> parsed;
  for (const std::string_view text : texts) {
    int code = 0;
    const char* where = nullptr;
    if (Definition* one = parse(std::string(text).c_str(), &code, &where, LDAP_SCHEMA_ALLOW_ALL)) {
      parsed.emplace_back(one, free);
    }
  }
  return parsed;
}

template <class Named>
[[noreturn]] void throw_unknown(std::string_view what, std::string_view name, const std::vector<Named>& known) {
  TextList names;
  for (const Named& each : known) names.push_back(each.name);
  Failure failure(codes::not_in_schema, fmt::format("the directory's schema has no {} `{}`", what, name));
  failure.hint = did_you_mean(name, names);
  failure.status = ExitStatus::Usage;
  throw failure;
}

std::string_view without_options(std::string_view description) { return description.substr(0, description.find(';')); }

}  // namespace

Schema::Schema(std::span<const std::string_view> attribute_types, std::span<const std::string_view> classes) {
  add_attributes(attribute_types);
  add_classes(classes);
}

void Schema::add_attributes(std::span<const std::string_view> definitions) {
  const auto parsed = parse_all(definitions, api().ldap_str2attributetype, api().ldap_attributetype_free);
  for (size_t place = 0; place < parsed.size(); ++place) {
    const std::string oid = parsed[place]->at_oid ? parsed[place]->at_oid : "";
    TextList names = texts_of(parsed[place]->at_names);
    names.push_back(oid);
    for (const std::string& name : names) {
      attribute_places_[lower_case(name)] = place;
      oids_[lower_case(name)] = oid;
    }
    attributes_.push_back({.name = names.front(),
                           .is_single = parsed[place]->at_single_value != 0,
                           .is_operational = parsed[place]->at_usage != LDAP_SCHEMA_USER_APPLICATIONS});
  }
  const auto inherited = [&](size_t place, char* LDAPAttributeType::*part) -> const char* {
    for (size_t steps = 0; steps < parsed.size() && !((*parsed[place]).*part) && parsed[place]->at_sup_oid; ++steps) {
      const auto parent = attribute_places_.find(lower_case(parsed[place]->at_sup_oid));
      if (parent == attribute_places_.end()) break;
      place = parent->second;
    }
    return (*parsed[place]).*part;
  };
  const bool names_rules = std::ranges::any_of(parsed, [](const auto& type) { return type->at_equality_oid; });
  for (size_t place = 0; place < parsed.size(); ++place) {
    const Syntax syntax = find_syntax(inherited(place, &LDAPAttributeType::at_syntax_oid));
    attributes_[place].kind = syntax.kind;
    attributes_[place].needs_binary = syntax.needs_binary;
    attributes_[place].matching =
        names_rules ? find_matching(inherited(place, &LDAPAttributeType::at_equality_oid)) : syntax.implied;
  }
  // OpenLDAP keeps these without listing them.
  for (const char* name : {"entryCSN", "contextCSN"}) {
    if (!parsed.empty() && attribute_places_.try_emplace(lower_case(name), attributes_.size()).second) {
      attributes_.push_back({.name = name, .matching = Matching::Bytes, .is_operational = true});
    }
  }
}

void Schema::add_classes(std::span<const std::string_view> definitions) {
  for (const auto& parsed : parse_all(definitions, api().ldap_str2objectclass, api().ldap_objectclass_free)) {
    const std::string oid = parsed->oc_oid ? parsed->oc_oid : "";
    TextList names = texts_of(parsed->oc_names);
    names.push_back(oid);
    for (const std::string& name : names) {
      class_places_[lower_case(name)] = classes_.size();
      oids_[lower_case(name)] = oid;
    }
    TextList attributes = texts_of(parsed->oc_at_oids_must);
    std::ranges::move(texts_of(parsed->oc_at_oids_may), std::back_inserter(attributes));
    classes_.push_back({names.front(), texts_of(parsed->oc_sup_oids), std::move(attributes)});
  }
}

const AttributeType* Schema::find(std::string_view description) const {
  const auto found = attribute_places_.find(lower_case(without_options(description)));
  return found == attribute_places_.end() ? nullptr : &attributes_[found->second];
}

const AttributeType& Schema::get(std::string_view description) const {
  const AttributeType* type = formats::ldif::is_attribute_name(description) ? find(description) : nullptr;
  if (!type) throw_unknown("attribute", description, attributes_);
  return *type;
}

std::string Schema::name_of(std::string_view description) const {
  const AttributeType* type = find(description);
  std::string name = type ? type->name : lower_case(without_options(description));
  std::set<std::string> options;
  for (const auto option : description | std::views::split(';') | std::views::drop(1)) {
    options.insert(lower_case({option.begin(), option.end()}));
  }
  options.erase("binary");
  for (const std::string& option : options) name += ";" + option;
  return name;
}

std::string Schema::name_to_write(std::string_view description) const {
  return name_of(description) + (get(description).needs_binary ? ";binary" : "");
}

std::string_view Schema::oid_of(std::string_view name) const {
  const auto found = oids_.find(lower_case(name));
  return found == oids_.end() ? std::string_view() : found->second;
}

void Schema::check_classes(const TextList& classes) const {
  for (const std::string& name : classes)
    if (!class_places_.contains(lower_case(name))) throw_unknown("class", name, classes_);
}

std::vector<const AttributeType*> Schema::attributes_of(const TextList& classes) const {
  std::vector<const AttributeType*> found;
  if (classes.empty()) {
    for (const AttributeType& type : attributes_)
      if (!type.is_operational) found.push_back(&type);
    return found;
  }
  std::set<size_t> seen;
  const std::function<void(const std::string&)> add = [&](const std::string& name) {
    const auto place = class_places_.find(lower_case(name));
    if (place == class_places_.end() || !seen.insert(place->second).second) return;
    std::ranges::for_each(classes_[place->second].parents, add);
    for (const std::string& attribute : classes_[place->second].attributes) {
      const AttributeType* type = find(attribute);
      if (type && std::ranges::count(found, type) == 0) found.push_back(type);
    }
  };
  add("top");
  std::ranges::for_each(classes, add);
  return found;
}

}  // namespace tenon::connect::ldap
