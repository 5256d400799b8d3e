#include "formats/xml/schema_order.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/xml/schema_shape.h"

namespace tenon::formats::xml {
namespace {

using Role = PartPlan::Role;

class Arranger {
 public:
  Arranger(const Spec& spec, DocumentPlan& plan) : schema_(Schema::load(*spec.options.text("xsd"))), plan_(plan) {}

  void arrange() {
    if (!match(plan_.root, schema_.document(), 0)) return;
    // The schema decides the default namespace: that of the root, unless an element has none.
    std::erase_if(plan_.namespaces, [](const auto& each) { return each.first.empty(); });
    const std::string root_uri = *plan_.root.name.uri;
    const bool root_is_default = !has_unqualified_ && prefix_declared_for(root_uri).empty();
    if (root_is_default) plan_.namespaces.emplace(plan_.namespaces.begin(), "", root_uri);
    give_prefixes(plan_.root, root_is_default ? root_uri : "");
  }

 private:
  const Member* match(PartPlan& part, const Content& holder, size_t depth) {
    const bool is_attribute = part.role == Role::Attribute;
    const Member* member = find_member(is_attribute ? holder.attributes : holder.elements, part.name, schema_.files());
    if (!member) {
      if (!(is_attribute ? holder.takes_any_attribute : holder.takes_any_element) &&
          part.name.uri != instance_namespace)
        plan_.problems.push_back(not_in_schema(holder, part.name, is_attribute, part.path));
      return nullptr;
    }
    part.name.uri = member->name.uri;
    has_unqualified_ |= !is_attribute && member->name.uri.empty();
    part.nil_if_null = member->declaration->flag("nillable") && (member->required || part.repeats);
    part.schema_spelling = part.type.is(Kind::Decimal) || part.type.is(Kind::Float);
    const Content& content = schema_.content_of(*member);
    const bool is_ancestor = part.leads_to_row && depth + 1 < plan_.row_path.size();
    if (is_ancestor || part.type.is(Kind::Record)) {
      arrange_parts(part, content, depth);
    } else if (!part.type.is_nested() && !part.type.is(Kind::Null)) {
      check_value(part, content);
    }
    return member;
  }

  void check_value(const PartPlan& part, const Content& content) {
    if (!content.value.is(Kind::Invalid) || content.elements.empty()) return check_required(part, content, {}, 0);
    plan_.problems.push_back(
        {fmt::format("<{}> holds elements, so it needs a record and not {}", part.name.local, part.type.to_string()),
         fmt::format("it starts with `{}`", content.elements.front().name.local), "", part.path});
  }

  void arrange_parts(PartPlan& element, const Content& content, size_t depth) {
    std::vector<const Member*> members;
    std::vector<std::pair<size_t, size_t>> order;
    for (PartPlan& part : element.parts) {
      part.schema_spelling = part.type.is(Kind::Decimal) || part.type.is(Kind::Float);
      const Member* member = members.emplace_back(part.role == Role::Text ? nullptr : match(part, content, depth + 1));
      const bool has_place = member && part.role == Role::Element;
      order.emplace_back(has_place                    ? member - content.elements.data() + 1
                         : part.role == Role::Element ? SIZE_MAX
                                                      : 0,
                         order.size());
    }
    check_required(element, content, members, element.leads_to_row ? plan_.row_path.size() - 1 - depth : 0);
    std::ranges::sort(order);
    std::vector<PartPlan> parts;
    for (const auto& [place, index] : order) parts.push_back(std::move(element.parts[index]));
    element.parts = std::move(parts);
  }

  void check_required(const PartPlan& element, const Content& content, const std::vector<const Member*>& given,
                      size_t above) {
    for (const std::vector<Member>* members : {&content.attributes, &content.elements}) {
      for (const Member& member : *members) {
        if (!member.required || std::ranges::count(given, &member)) continue;
        std::string name = (member.is_attribute ? "@" : "") + member.name.local;
        for (size_t level = 0; level < above; ++level) name.insert(0, parent_step);
        plan_.problems.push_back(
            {fmt::format("the schema requires `{}` in <{}>", member.name.local, element.name.local),
             fmt::format("add the field {}", spell_field_name(name)), element.path.empty() ? "xsd" : "", element.path});
      }
    }
  }

  std::string prefix_declared_for(const std::string& uri) const {
    const auto found = std::ranges::find_if(
        plan_.namespaces, [&](const auto& each) { return each.second == uri && !each.first.empty(); });
    return found != plan_.namespaces.end() ? found->first : "";
  }

  std::string prefix_for(const std::string& uri) {
    if (uri == xml_namespace) return "xml";
    std::string prefix = prefix_declared_for(uri);
    if (!prefix.empty()) return prefix;
    const auto spelled = schema_.files().prefixes.find(uri);
    prefix = spelled == schema_.files().prefixes.end() ? "ns" : spelled->second;
    const auto is_taken = [&](const auto& each) { return each.first == prefix; };
    for (size_t number = 1; std::ranges::any_of(plan_.namespaces, is_taken); ++number)
      prefix = fmt::format("ns{}", number);
    return plan_.namespaces.emplace_back(prefix, uri).first;
  }

  void give_prefixes(PartPlan& part, const std::string& default_uri) {
    if (const auto& uri = part.name.uri; uri && *uri != instance_namespace) {
      const bool needs_none = uri->empty() || (part.role == Role::Element && *uri == default_uri);
      part.name.prefix = needs_none ? "" : prefix_for(*uri);
    }
    for (PartPlan& each : part.parts) give_prefixes(each, default_uri);
  }

  const Schema& schema_;
  DocumentPlan& plan_;
  bool has_unqualified_ = false;
};

}  // namespace

void follow_schema(const Spec& spec, DocumentPlan& plan) { Arranger(spec, plan).arrange(); }

}  // namespace tenon::formats::xml
