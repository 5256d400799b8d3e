#include "formats/xml/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "formats/xml/simple_types.h"

namespace tenon::formats::xml {
namespace {

constexpr size_t most_definition_depth = 256;

/// Refuses a definition that needs itself, as opposed to an element that holds its own kind.
class Visit {
 public:
  Visit(std::set<const SchemaNode*>& in_progress, const SchemaNode& node) : in_progress_(in_progress), node_(&node) {
    if (in_progress.size() > most_definition_depth)
      node.fail(fmt::format("definitions build on each other more than {} deep", most_definition_depth));
    if (!in_progress.insert(node_).second) node.fail(fmt::format("`{}` is defined by itself", node.text("name")));
  }
  ~Visit() { in_progress_.erase(node_); }

 private:
  std::set<const SchemaNode*>& in_progress_;
  const SchemaNode* node_;
};

SchemaName name_of(const SchemaNode& node) {
  const bool by_default = node.kind == "attribute" ? node.file->qualifies_attributes : node.file->qualifies_elements;
  const bool qualified = node.is_global || (node.text("form").empty() ? by_default : node.text("form") == "qualified");
  return {qualified ? node.file->target_namespace : "", std::string(node.text("name"))};
}

/// The `extension` or `restriction` in a type.
const SchemaNode* derivation_of(const SchemaNode& type) {
  const SchemaNode* holder = type.child("simpleContent");
  if (!holder) holder = type.child("complexContent");
  if (!holder) holder = &type;
  return holder->child("extension") ? holder->child("extension") : holder->child("restriction");
}

void add_in_sequence(std::vector<Member>& members, const std::vector<Member>& more) {
  for (const Member& member : more) {
    const auto same = std::ranges::find(members, member.name, &Member::name);
    if (same == members.end()) {
      members.push_back(member);
    } else {
      same->repeats = true;
    }
  }
}

/// Keeps the order within each branch, where branches share elements.
void add_as_choice(std::vector<Member>& members, const std::vector<Member>& branch) {
  size_t place = members.size();
  for (auto member = branch.rbegin(); member != branch.rend(); ++member) {
    const auto same = std::ranges::find(members, member->name, &Member::name);
    if (same == members.end()) {
      members.insert(members.begin() + static_cast<ptrdiff_t>(place), *member)->required = false;
    } else {
      same->repeats |= member->repeats;
      place = same - members.begin();
    }
  }
}

}  // namespace

const Member* find_member(const std::vector<Member>& members, const NameTest& name, const SchemaFiles& files) {
  const Member* found = nullptr;
  for (const Member& member : members) {
    if (member.name.local != name.local) continue;
    if (name.prefix.empty()) {
      if (!found || member.name.uri.empty()) found = &member;
      continue;
    }
    const auto prefix = files.prefixes.find(member.name.uri);
    if (name.uri ? *name.uri == member.name.uri : prefix != files.prefixes.end() && prefix->second == name.prefix)
      return &member;
  }
  return found;
}

const Schema& Schema::load(const std::string& path) {
  static std::mutex mutex;
  static std::list<Schema> loaded;
  const std::lock_guard lock(mutex);
  const auto found =
      std::ranges::find_if(loaded, [&](const Schema& each) { return each.files_.files.front().path == path; });
  return found == loaded.end() || found->files_.have_changed() ? loaded.emplace_front(path) : *found;
}

Schema::Schema(const std::string& path) : files_(path) {
  for (const SchemaNode* node : files_.globals) {
    const bool is_type = node->kind.ends_with("Type");
    if (!globals_.emplace(std::pair(is_type ? "type" : std::string_view(node->kind), name_of(*node)), node).second)
      continue;
    if (node->kind == "element" && !node->flag("abstract")) document_.elements.push_back({name_of(*node), node});
    if (const SchemaName* head = node->reference("substitutionGroup")) substitutes_.emplace(*head, node);
    const SchemaNode* derivation = is_type ? derivation_of(*node) : nullptr;
    if (derivation && derivation->reference("base")) extensions_.emplace(*derivation->reference("base"), node);
  }
}

const SchemaNode& Schema::find(std::string_view kind, const SchemaName& name, const SchemaNode& user) const {
  const auto found = globals_.find({kind, name});
  if (found != globals_.end()) return *found->second;
  user.fail(fmt::format("the schema has no {} `{}`{}", kind, name.local, name.uri.empty() ? "" : " in " + name.uri));
}

const Content& Schema::content_of(const Member& member) const {
  const std::lock_guard lock(mutex_);
  return declared_content(*member.declaration);
}

const Content& Schema::declared_content(const SchemaNode& declaration) const {
  const Visit visit(in_progress_, declaration);
  if (const SchemaName* type = declaration.reference("type")) return named_content(*type, declaration);
  for (const SchemaNode* child : declaration.children) {
    if (child->kind.ends_with("Type")) return type_content(*child, declaration.text("name"));
  }
  if (const SchemaName* head = declaration.reference("substitutionGroup"))
    return declared_content(find("element", *head, declaration));
  return named_content({std::string(schema_namespace), declaration.kind == "element" ? "anyType" : "string"},
                       declaration);
}

const Content& Schema::named_content(const SchemaName& type, const SchemaNode& user) const {
  if (type.uri != schema_namespace) return type_content(find("type", type, user), type.local);
  const bool any = type.local == "anyType";
  return built_in_contents_.try_emplace(type.local, Content{type.local, built_in_type(type.local), {}, {}, any, any})
      .first->second;
}

const Content& Schema::type_content(const SchemaNode& type, std::string_view name) const {
  if (const auto known = contents_.find(&type); known != contents_.end()) return known->second;
  Content content = own_content(type);
  content.name = name;
  if (type.flag("abstract")) add_derived(type, content);
  return contents_[&type] = std::move(content);
}

Content Schema::own_content(const SchemaNode& type) const {
  const Visit visit(in_progress_, type);
  const SchemaNode* derivation = derivation_of(type);
  Content content = derivation ? base_content(*derivation) : Content{};
  const SchemaNode* complex = type.child("complexContent");
  if (derivation && derivation->kind == "restriction") {
    content = {.value = complex ? Type() : restricted_type(content.value, *derivation),
               .attributes = content.attributes};
  }
  const bool is_list_or_union = type.kind == "simpleType" && !derivation;
  if (is_list_or_union || type.flag("mixed") || (complex && complex->flag("mixed"))) content.value = Kind::Text;
  add_definition(derivation ? *derivation : type, content);
  return content;
}

Content Schema::base_content(const SchemaNode& derivation) const {
  if (const SchemaName* base = derivation.reference("base"))
    return base->uri == schema_namespace ? named_content(*base, derivation)
                                         : own_content(find("type", *base, derivation));
  if (const SchemaNode* inner = derivation.child("simpleType")) return own_content(*inner);
  derivation.fail(fmt::format("the <{}> has no base", derivation.kind));
}

/// An element of an abstract type always has one of the derived types, which its `xsi:type` names.
void Schema::add_derived(const SchemaNode& type, Content& content) const {
  for (auto [each, end] = extensions_.equal_range(name_of(type)); each != end; ++each) {
    const Content derived = own_content(*each->second);
    add_as_choice(content.attributes, derived.attributes);
    add_as_choice(content.elements, derived.elements);
    add_derived(*each->second, content);
  }
}

void Schema::add_definition(const SchemaNode& definition, Content& content) const {
  for (const SchemaNode* child : definition.children) {
    if (child->kind == "attribute") {
      add_attribute(*child, content);
    } else if (child->kind == "attributeGroup" && child->reference("ref")) {
      const SchemaNode& group = find(child->kind, *child->reference("ref"), *child);
      const Visit visit(in_progress_, group);
      add_definition(group, content);
    } else if (child->kind == "anyAttribute") {
      content.takes_any_attribute = true;
    } else {
      add_in_sequence(content.elements, particle_members(*child, content));
    }
  }
}

void Schema::add_attribute(const SchemaNode& attribute, Content& content) const {
  const SchemaName* reference = attribute.reference("ref");
  const SchemaName name = reference ? *reference : name_of(attribute);
  std::erase_if(content.attributes, [&](const Member& inherited) { return inherited.name == name; });
  if (attribute.text("use") == "prohibited") return;
  const SchemaNode& declaration =
      reference && name.uri != xml_namespace ? find("attribute", name, attribute) : attribute;
  content.attributes.push_back({name, &declaration, true, attribute.text("use") == "required"});
}

Schema::Members Schema::particle_members(const SchemaNode& particle, Content& content) const {
  const std::string_view most = particle.text("maxOccurs");
  if (most == "0") return {};
  const SchemaName* reference = particle.reference("ref");
  Members members;
  if (particle.kind == "element") {
    members = element_members(reference ? find("element", *reference, particle) : particle);
  } else if (particle.kind == "any") {
    content.takes_any_element = true;
  } else if (particle.kind == "choice") {
    for (const SchemaNode* child : particle.children) add_as_choice(members, particle_members(*child, content));
  } else if (particle.kind == "sequence" || particle.kind == "all" || (particle.kind == "group" && reference)) {
    const SchemaNode& group = reference ? find("group", *reference, particle) : particle;
    const Visit visit(in_progress_, group);
    for (const SchemaNode* child : group.children) add_in_sequence(members, particle_members(*child, content));
  }
  for (Member& member : members) {
    member.required &= particle.text("minOccurs") != "0";
    member.repeats |= !most.empty() && most != "1";
  }
  return members;
}

Schema::Members Schema::element_members(const SchemaNode& declaration) const {
  Members members;
  std::vector<const SchemaNode*> group = {&declaration};
  for (size_t next = 0; next < group.size() && declaration.is_global; ++next) {
    for (auto [each, end] = substitutes_.equal_range(name_of(*group[next])); each != end; ++each) {
      if (each->second != &declaration) group.push_back(each->second);
    }
  }
  for (const SchemaNode* element : group) {
    if (!element->flag("abstract")) members.push_back({name_of(*element), element, false, group.size() == 1});
  }
  return members;
}

}  // namespace tenon::formats::xml
