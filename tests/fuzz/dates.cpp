#include "support/values.h"

using namespace std::string_literals;

/// The first line is the format, if it is not empty.
void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Type> types = {Kind::Date, Kind::Time, Kind::DateTime, Kind::Timestamp, Kind::Duration};
  static const std::vector<Options> choices = {
      {}, options({{"zone", "Europe/Berlin"s}}), options({{"zone", "-09:30"s}, {"year", 2024}})};
  const Type& type = pick(input, types);
  Options chosen = pick(input, choices);
  if (const std::string format = take_until(input, '\n'); !format.empty()) chosen.set("format", TextList{format});
  read_value(type.with_options(chosen), {}, input);
}
