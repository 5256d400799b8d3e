#include "formats/fixed/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/fixed/ruler.h"
#include "formats/text_records.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon::formats::fixed {
namespace {

/// The options of `record(repeat: …)` may stand on the list or on its item.
std::optional<int64_t> number_option(const Type& type, std::string_view name) {
  const auto own = type.options().number(name);
  return !own && type.is(Kind::List) ? type.item().options().number(name) : own;
}

class Planner {
 public:
  Planner(Direction direction, Ruler& ruler, std::vector<OptionProblem>& problems)
      : direction_(direction), ruler_(ruler), problems_(problems) {}

  void place_members(Place& group, const Type& record, size_t next) {
    group.width = next;
    for (const Field& field : record.fields()) {
      Place place{.field = group.members.size(),
                  .path = group.path + (group.path.empty() ? "" : ".") + field.name,
                  .type = field.type};
      place.start = count(place, "start").value_or(next + 1) - 1;
      place.is_group() ? size_group(place) : size_value(place);
      if (place.end() > widest_record) complain(place, fmt::format("ends past place {}", widest_record));
      next = std::min(place.end(), widest_record);
      group.width = std::max(group.width, next);
      group.members.push_back(std::move(place));
    }
    std::ranges::stable_sort(group.members, {}, &Place::start);
    for (size_t i = 1; direction_ == Direction::Write && i < group.members.size(); ++i) {
      if (group.members[i].start < group.members[i - 1].end())
        complain(group.members[i], fmt::format("overlaps `{}`, so both cannot be written", group.members[i - 1].path));
    }
  }

 private:
  void size_group(Place& place) {
    const Type& record = place.type.is(Kind::List) ? place.type.item() : place.type;
    place.repeat = place.type.is(Kind::List) ? count(place, "repeat").value_or(0) : 0;
    if (place.type.is(Kind::List) && (!record.is(Kind::Record) || !number_option(place.type, "repeat")))
      return complain(place, "is a list with no fixed length", "declare it as `record(repeat: 12) { … }`");
    place_members(place, record, 0);
    const size_t width = count(place, "width").value_or(place.width);
    if (width < place.width)
      complain(place, fmt::format("has the width {}, but its fields take {}", width, place.width));
    place.width = width;
  }

  void size_value(Place& place) {
    const Options& options = place.type.options();
    if (!options.has("width")) {
      complain(place, "needs a width",
               direction_ == Direction::Read
                   ? "give its type one, as in `text(width: 10)`"
                   : R"(declare the target with a shape: `target out = fixed("out.txt") { id: int(width: 10) }`)");
    }
    place.width = count(place, "width").value_or(1);
    place.aligns_right = options.text("align").value_or(place.type.is_number() ? "right" : "left") == "right";
    place.pad = options.text("pad").value_or(" ");
    if (count_code_points(place.pad) != 1 || is_line_end(place.pad[0]))
      return complain(place, "needs one character for `pad:`");
    if (place.width % ruler_.measure(place.pad) != 0) complain(place, "has a `pad:` that cannot fill its width");
    if (place.type.is_number() && is_digit(place.pad[0]) && (place.pad != "0" || !place.aligns_right))
      complain(place, "has a `pad:` that would change the number", "a number takes only zeros, on its left");
  }

  std::optional<size_t> count(const Place& place, std::string_view option) {
    const auto number = number_option(place.type, option);
    if (!number || (*number >= 1 && *number <= static_cast<int64_t>(widest_record))) return number;
    complain(place, fmt::format("needs a `{}:` from 1 to {}", option, widest_record));
    return std::nullopt;
  }

  void complain(const Place& place, std::string_view message, std::string hint = {}) {
    problems_.push_back({fmt::format("`{}` {}", place.path, message), std::move(hint), "", place.path});
  }

  Direction direction_;
  Ruler& ruler_;
  std::vector<OptionProblem>& problems_;
};

}  // namespace

size_t Place::value_count() const {
  size_t count = is_group() ? 0 : 1;
  for (const Place& member : members) count += member.value_count();
  return count * std::max<size_t>(repeat, 1);
}

bool has_places(const Type& record) {
  return std::ranges::any_of(record.fields(), [](const Field& field) {
    return number_option(field.type, "width") || number_option(field.type, "repeat") ||
           (field.type.is(Kind::Record) && has_places(field.type));
  });
}

Place lay_out(const Type& record, const std::string& path, size_t first_start, Direction direction, Ruler& ruler,
              std::vector<OptionProblem>& problems) {
  Place group{.path = path, .type = record};
  Planner(direction, ruler, problems).place_members(group, record, first_start);
  return group;
}

}  // namespace tenon::formats::fixed
