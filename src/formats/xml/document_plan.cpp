#include "formats/xml/document_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/xml/schema_order.h"
#include "formats/xml/schema_shape.h"

namespace tenon::formats::xml {
namespace {

using Role = PartPlan::Role;

class Planner {
 public:
  explicit Planner(const Spec& spec) : spec_(spec) {}

  DocumentPlan plan() {
    std::vector<NameTest> path = row_path(spec_.options);
    if (path.empty()) path = default_path();
    for (NameTest& step : path) levels_.push_back({.name = std::move(step), .type = spec_.row, .leads_to_row = true});
    std::vector<std::string> names;
    for (const PartPlan& level : levels_) names.push_back(level.name.local);
    add_parts(levels_.back(), true);
    for (; levels_.size() > 1; levels_.pop_back()) levels_.end()[-2].parts.push_back(std::move(levels_.back()));
    DocumentPlan plan{std::move(levels_.front()), std::move(names), has_values_above_};
    for (const auto& [prefix, uri] : spec_.options.pairs("namespaces"))
      plan.namespaces.emplace_back(prefix == "xmlns" ? "" : prefix, uri);
    if (spec_.options.has("xsd")) follow_schema(spec_, plan);
    finish(plan.root, plan);
    return plan;
  }

 private:
  std::vector<NameTest> default_path() const {
    if (spec_.options.has("xsd")) return {{only_root_name(spec_), {}}};
    return {{"rows", {}}, {"row", {}}};
  }

  PartPlan make_part(std::string_view name, const Type& type, std::string path) {
    const Role role = name == text_field ? Role::Text : name.starts_with('@') ? Role::Attribute : Role::Element;
    const bool repeats = type.is(Kind::List) && !type.is_keyed();
    PartPlan part{.name = {name.substr(role == Role::Attribute), spec_.options},
                  .role = role,
                  .type = repeats ? type.item() : type,
                  .path = std::move(path),
                  .repeats = repeats};
    add_parts(part, false);
    return part;
  }

  void add_parts(PartPlan& element, bool is_row) {
    const Type& type = element.type;
    if (type.is_keyed()) return element.parts.push_back(make_part("key", type.item().fields()[1].type, element.path));
    if (type.is(Kind::List)) return element.parts.push_back(make_part("item", type, element.path));
    if (!type.is(Kind::Record)) return;
    for (size_t index = 0; index < type.fields().size(); ++index) {
      const Field& field = type.fields()[index];
      std::string_view name = field.name;
      const size_t above = is_row ? take_levels_above(name) : 0;
      if (above >= levels_.size() && above > 0) continue;
      has_values_above_ |= above > 0;
      PartPlan& owner = above ? levels_[levels_.size() - 1 - above] : element;
      owner.parts.push_back(make_part(name, field.type, element.path + (element.path.empty() ? "" : ".") + field.name));
      owner.parts.back().field = index;
    }
  }

  /// Puts attributes first, and sees that every name is declared and no attribute is written twice.
  static void finish(PartPlan& part, DocumentPlan& plan) {
    std::ranges::stable_partition(part.parts, [](const PartPlan& each) { return each.role == Role::Attribute; });
    if (part.nil_if_null || part.name.prefix == "xsi") declare_instance_namespace(plan);
    if (!part.name.prefix.empty() && !part.name.uri) {
      plan.problems.push_back({fmt::format("the prefix `{}` has no namespace", part.name.prefix),
                               fmt::format(R"(add `namespaces: {{ {}: "…" }}`)", part.name.prefix),
                               part.path.empty() ? "each" : "", part.path});
    }
    std::set<std::pair<std::string, std::string>> attributes;
    for (PartPlan& each : part.parts) {
      finish(each, plan);
      if (each.role != Role::Attribute) continue;
      if (each.name.qualified() == "xmlns" || each.name.prefix == "xmlns") {
        plan.problems.push_back({"a namespace is not declared by a field",
                                 R"(write `namespaces: { xmlns: "…" }` for the default namespace)", "", each.path});
      } else if (!attributes.emplace(each.name.uri.value_or(""), each.name.local).second) {
        plan.problems.push_back({"another field is written as the same attribute", "", "", each.path});
      }
    }
  }

  static void declare_instance_namespace(DocumentPlan& plan) {
    if (std::ranges::none_of(plan.namespaces, [](const auto& each) { return each.first == "xsi"; }))
      plan.namespaces.emplace_back("xsi", instance_namespace);
  }

  const Spec& spec_;
  std::vector<PartPlan> levels_;
  bool has_values_above_ = false;
};

}  // namespace

DocumentPlan plan_document(const Spec& spec) { return Planner(spec).plan(); }

}  // namespace tenon::formats::xml
