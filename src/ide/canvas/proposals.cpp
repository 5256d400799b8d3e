#include "ide/canvas/proposals.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "functions/builtin.h"
#include "functions/coercion.h"
#include "ide/canvas/spelling.h"

namespace tenon::ide::canvas {
namespace {

constexpr double least_likeness = 0.6;
constexpr std::string_view hole = "…";

struct Words {
  std::vector<std::string> each;
  std::string joined;
};

/// `cbc:FirstName`, `first_name` and `@First Name` are all "first" and "name".
Words words_of(std::string_view name) {
  if (const size_t colon = name.rfind(':'); colon != name.npos) name.remove_prefix(colon + 1);
  Words words;
  unsigned char previous = ' ';
  for (const unsigned char letter : name) {
    const auto is_part = [](unsigned char byte) { return std::isalnum(byte) || byte >= 0x80; };
    if (is_part(letter)) {
      if (!is_part(previous) || (std::isupper(letter) && std::islower(previous))) words.each.emplace_back();
      words.each.back() += static_cast<char>(std::tolower(letter));
      words.joined += words.each.back().back();
    }
    previous = letter;
  }
  return words;
}

/// Also "qty" for "quantity".
bool abbreviates(std::string_view brief, std::string_view full) {
  if (brief == full) return true;
  if (brief.size() < 3 || brief[0] != full[0] || std::isdigit(static_cast<unsigned char>(full.back()))) return false;
  if (full.starts_with(brief)) return true;
  size_t at = 0;
  for (const char letter : full) at += at < brief.size() && brief[at] == letter;
  return at == brief.size() && brief.find_first_of("aeiou", 1) == brief.npos;
}

double likeness(const Words& one, const Words& other) {
  if (one.joined == other.joined) return one.joined.empty() ? 0 : 1;
  const auto& [few, many] = one.each.size() <= other.each.size() ? std::tie(one, other) : std::tie(other, one);
  const bool is_within = !few.each.empty() && std::ranges::all_of(few.each, [&](const std::string& word) {
    return std::ranges::any_of(
        many.each, [&](const std::string& rival) { return abbreviates(word, rival) || abbreviates(rival, word); });
  });
  return is_within ? 0.5 + 0.35 * static_cast<double>(few.each.size()) / static_cast<double>(many.each.size()) : 0;
}

struct Leaf {
  Part* field;
  Words name;
  Words with_parent;  ///< So that `address.city` meets `address_city`.
  int lists;
};

void gather(Sheet& sheet, Part& field, int lists, int schema_depth, std::vector<Leaf>& leaves) {
  const Type inner = check::innermost(field.type);
  if (!inner.is(Kind::Record) && field.children.empty()) {
    if (!field.parent && field.sort == Sort::Target) return;
    const bool is_own_text = field.name == "#text" && field.parent;
    const Part& named = is_own_text ? *field.parent : field;
    const std::string above = named.parent && named.parent->parent ? named.parent->name : "";
    return leaves.push_back({&field, words_of(named.name), words_of(above + " " + named.name), lists});
  }
  const bool is_whole = field.sort == Sort::Target && field.feed && field.link != LinkKind::Loop;
  // A schema may be vast, so only its first levels and what is in use are looked at.
  if (inner.is_lazy() && !field.node) ++schema_depth;
  if (is_whole || schema_depth > (field.sort == Sort::Target ? 2 : 3)) return;
  for (Part* child : std::vector(sheet.children_of(field))) {
    gather(sheet, *child, lists + field.is_list(), schema_depth, leaves);
  }
}

double score(const Leaf& from, const Leaf& to) {
  if (from.with_parent.joined == to.with_parent.joined && !to.name.joined.empty()) return 1.05;
  const bool is_flattened = from.with_parent.joined == to.name.joined || from.name.joined == to.with_parent.joined;
  return is_flattened && !to.name.joined.empty() ? 1.02 : likeness(from.name, to.name);
}

std::string conversion_to(const Type& given, const Type& wanted) {
  const functions::Builtin* builtin = functions::find_builtin(kind_name(wanted.kind()));
  if (!builtin || !builtin->bind || given.is_nested()) return "";
  std::vector<functions::Argument> arguments{{0, given}};
  if (!wanted.is(Kind::Decimal)) return builtin->bind(arguments) ? fmt::format("{}({})", builtin->name, hole) : "";
  arguments.push_back({1, Kind::Int, Value::of_int(wanted.precision())});
  arguments.push_back({2, Kind::Int, Value::of_int(wanted.scale())});
  return builtin->bind(arguments) ? fmt::format("decimal({}, {}, {})", hole, wanted.precision(), wanted.scale()) : "";
}

}  // namespace

double likeness(std::string_view one, std::string_view other) { return likeness(words_of(one), words_of(other)); }

bool fits(const Type& given, const Type& wanted) {
  if (!check::is_sound(given) || !check::is_sound(wanted)) return true;
  if (check::has_part(given, &Type::is_lazy) || check::has_part(wanted, &Type::is_lazy))
    return given.kind() == wanted.kind();
  return functions::coercion(check::plain_type(given), check::plain_type(wanted)).has_value();
}

std::string converted(std::string_view convert, std::string_view expression) {
  if (convert.empty() || convert == "none") return std::string(expression);
  const size_t at = convert.find(hole);
  if (at == convert.npos) throw usage_error(fmt::format("{} is no conversion", quote_value(convert)));
  return checked_expression(std::string(convert).replace(at, hole.size(), expression));
}

std::vector<Outcome::Offer> conversions(const Type& given, const Type& wanted) {
  std::vector<Outcome::Offer> offers;
  const auto offer = [&](const Type& result, std::string_view first, std::string label) {
    const std::string then = fits(result, wanted) ? std::string(hole) : conversion_to(result, wanted);
    if (!then.empty()) offers.push_back({std::string(then).replace(then.find(hole), hole.size(), first), label});
  };
  if (wanted.is(Kind::List) && !given.is(Kind::List)) {
    if (fits(given, wanted.item())) offers.push_back({"[…]", "A list of this one value"});
    if (given.is(Kind::Text) && wanted.item().is(Kind::Text)) offers.push_back({R"(split(…, ","))", "Split at commas"});
  } else if (given.is(Kind::List) && !wanted.is(Kind::List)) {
    const Type& item = given.item();
    if (item.is_number()) offer(item, "sum(…)", "The sum");
    if (item.is(Kind::Text) && wanted.is(Kind::Text)) offer(item, R"(join(…, ", "))", "All, joined by commas");
    offer(item, "first(…)", "The first");
    offer(item, "last(…)", "The last");
    if (item.is_number() || item.is(Kind::Date)) offer(item, "max(…)", "The greatest");
    if (wanted.is_number()) offer(Kind::Int, "count(…)", "How many");
  } else if (const std::string call = conversion_to(given, wanted); !call.empty()) {
    offers.push_back({call, "Convert to " + wanted.to_string()});
    if (given.is(Kind::Text)) offers.push_back({fmt::format("try({})", call), "Convert, or null where that fails"});
  }
  if (given.is_nested() && wanted.is(Kind::Text)) offers.push_back({"to_json(…)", "As JSON"});
  return offers;
}

std::vector<Proposal> propose_links(Sheet& sheet, Part* from, Part& to) {
  std::vector<Leaf> sources, targets;
  for (Part* root : from ? std::vector{from} : std::vector(sheet.sources().begin(), sheet.sources().end())) {
    gather(sheet, *root, 0, 0, sources);
  }
  for (Part* box : sheet.boxes()) {
    if (!from && !box->name.empty() && !box->loop)
      sources.push_back({box, words_of(box->name), words_of(box->name), 0});
  }
  gather(sheet, to, 0, 0, targets);
  std::vector<Proposal> proposals;
  for (const Leaf& target : targets) {
    if (target.field->feed || !is_null(target.field->node) || target.field->sort != Sort::Target) continue;
    Proposal best{nullptr, target.field, least_likeness};
    for (const Leaf& source : sources) {
      // A field of a list within the target is best filled from a list.
      const double rank = score(source, target) - 0.01 * std::abs(source.lists - target.lists);
      if (rank <= best.score || source.field->is_missing || source.lists > target.lists) continue;
      const Type given = check::plain_type(source.field->type);
      const bool is_fit = !target.field->is_declared || fits(given, target.field->type);
      const std::string convert = is_fit ? "" : conversion_to(given, target.field->type);
      if (is_fit || !convert.empty()) best = {source.field, target.field, rank, convert};
    }
    if (best.score > 0.9) best.score = 1;
    if (best.from) proposals.push_back(std::move(best));
  }
  // A mere likeness yields to a field of the same name.
  std::set<const Part*> matched;
  for (const Proposal& proposal : proposals) {
    if (proposal.score == 1) matched.insert(proposal.from);
  }
  std::erase_if(proposals, [&](const Proposal& each) { return each.score < 1 && matched.contains(each.from); });
  return proposals;
}

}  // namespace tenon::ide::canvas
