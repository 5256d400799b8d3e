#include "formats/xml/infer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/block_cutter.h"
#include "formats/xml/names.h"
#include "formats/xml/survey.h"

namespace tenon::formats::xml {
namespace {

/// From the document down to an element.
using Path = std::vector<const Sighting*>;

uint64_t weight_of(const Sighting& sighting) {
  uint64_t weight = sighting.has_text || sighting.parts.empty() ? sighting.count : 0;
  for (const auto& part : sighting.parts) weight += weight_of(*part);
  return weight;
}

size_t count_places(const Sighting& sighting) {
  size_t places = sighting.has_text || sighting.parts.empty();
  for (const auto& part : sighting.parts) places += count_places(*part);
  return places;
}

/// Of the repeated elements that lie within no other, the one with the most values.
void find_heaviest(Path& path, Path& best) {
  for (const auto& part : path.back()->parts) {
    path.push_back(part.get());
    if (!part->repeats) {
      find_heaviest(path, best);
    } else if (best.empty() || weight_of(*part) > weight_of(*best.back())) {
      best = path;
    }
    path.pop_back();
  }
}

/// Whether `../Name` can read it, given the next element on the way to the row.
bool comes_before(const Sighting& part, const Sighting& next) {
  return part.is_attribute || part.last_number < next.first_number;
}

/// Whether the rows, with a few values above them, hold all that the document does.
bool rows_tell_all(const Path& path) {
  constexpr size_t most_values_above = 16;
  size_t values_above = 0;
  for (size_t level = 1; level + 1 < path.size(); ++level) {
    if (path[level]->has_text) return false;
    for (const auto& part : path[level]->parts) {
      if (part.get() == path[level + 1]) continue;
      if (!comes_before(*part, *path[level + 1]) || (part->repeats && !part->parts.empty())) return false;
      values_above += count_places(*part);
    }
  }
  const uint64_t in_rows = weight_of(*path.back()), outside = weight_of(*path[1]) - in_rows;
  return values_above <= most_values_above ? in_rows >= outside : in_rows >= 20 * outside;
}

Path choose_row(const Sighting& document, size_t max_record) {
  const Sighting& root = *document.parts.front();
  Path path = {&document}, best;
  find_heaviest(path, best);
  if (!best.empty() && (root.largest_size > max_record || rows_tell_all(best))) return best;
  const bool holds_one_record =
      best.empty() && root.parts.size() == 1 && !root.has_text && !root.parts.front()->parts.empty();
  return holds_one_record ? Path{&document, &root, root.parts.front().get()} : Path{&document, &root};
}

Path named_row(const Spec& spec, const Sighting& document) {
  Path path = {&document};
  for (const NameTest& step : row_path(spec.options)) {
    const auto found = std::ranges::find_if(path.back()->parts, [&](const auto& part) {
      const std::string qualified = part->prefix.empty() ? part->local : part->prefix + ":" + part->local;
      return !part->is_attribute && part->local == step.local &&
             step.matches_namespace({qualified, part->local, part->uri});
    });
    if (found == path.back()->parts.end())
      throw Failure(codes::not_in_file, fmt::format("`each: {}` never occurs", quote_value(*spec.options.text("each"))),
                    spec.file);
    path.push_back(found->get());
  }
  return path;
}

class ShapeWriter {
 public:
  explicit ShapeWriter(const Options& options) : options_(options), namespaces_(options.pairs("namespaces")) {}

  Inferred describe(const Path& path) {
    std::vector<Field> fields;
    std::vector<std::string> steps;
    for (size_t level = 1; level < path.size(); ++level) {
      steps.push_back(name_of(*path[level], *path[level - 1], true));
      if (level + 1 < path.size()) add_values_above(path, level, fields);
    }
    add_fields(*path.back(), fields);
    if (!options_.has("each")) options_.set("each", fmt::to_string(fmt::join(steps, "/")));
    if (!namespaces_.empty()) options_.set("namespaces", namespaces_);
    return {options_, Type::record(std::move(fields))};
  }

 private:
  void add_values_above(const Path& path, size_t level, std::vector<Field>& fields) {
    std::string way_up;
    for (size_t below = level + 1; below < path.size(); ++below) way_up += parent_step;
    for (const auto& part : path[level]->parts) {
      if (part.get() != path[level + 1] && comes_before(*part, *path[level + 1]))
        fields.push_back({way_up + name_of(*part, *path[level], false), type_of(*part)});
    }
  }

  void add_fields(const Sighting& element, std::vector<Field>& fields) {
    for (const bool attributes : {true, false}) {
      for (const auto& part : element.parts) {
        if (part->is_attribute == attributes) fields.push_back({name_of(*part, element, false), type_of(*part)});
      }
    }
    if (element.has_text || element.parts.empty()) fields.push_back({std::string(text_field), element.value.type()});
  }

  Type type_of(const Sighting& sighting) {
    std::vector<Field> fields;
    if (!sighting.parts.empty()) add_fields(sighting, fields);
    const Type type = fields.empty() ? sighting.value.type() : Type::record(std::move(fields));
    return sighting.repeats ? Type::list(type) : type;
  }

  /// A name has a prefix only where a neighbour has the same name in another namespace.
  std::string name_of(const Sighting& part, const Sighting& holder, bool is_step) {
    bool has_twin = false, twin_is_plain = false;
    for (auto [each, end] = holder.positions.equal_range(part.local); each != end; ++each) {
      const Sighting& other = *holder.parts[each->second];
      if (&other == &part || other.is_attribute != part.is_attribute) continue;
      has_twin = true;
      twin_is_plain |= other.prefix.empty();
    }
    const bool is_qualified = part.uri == instance_namespace ||
                              (has_twin && !part.uri.empty() && (is_step || twin_is_plain || !part.prefix.empty()));
    return (part.is_attribute ? "@" : "") + (is_qualified ? prefix_of(part) + ":" : "") + part.local;
  }

  std::string prefix_of(const Sighting& part) {
    if (part.uri == xml_namespace) return "xml";
    if (part.uri == instance_namespace) return "xsi";
    const auto known = std::ranges::find(namespaces_, part.uri, &TextPairs::value_type::second);
    if (known != namespaces_.end()) return known->first;
    std::string prefix = part.prefix;
    for (size_t number = 1; prefix.empty() || std::ranges::count(namespaces_, prefix, &TextPairs::value_type::first);
         ++number)
      prefix = fmt::format("ns{}", number);
    return namespaces_.emplace_back(prefix, part.uri).first;
  }

  Options options_;
  TextPairs namespaces_;
};

}  // namespace

Inferred infer(const Spec& spec, const OpenInput& open) {
  const Sighting document = survey_document(spec, open());
  const bool is_named = !row_path(spec.options).empty();
  return ShapeWriter(spec.options)
      .describe(is_named ? named_row(spec, document) : choose_row(document, max_record_size(spec)));
}

}  // namespace tenon::formats::xml
