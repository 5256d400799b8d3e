#include "check/file_options.h"

#include <algorithm>

namespace tenon::check {

std::vector<OptionSpec> options_of(const formats::Format& format, formats::Direction direction) {
  std::vector<OptionSpec> specs;
  for (const auto list : {std::span<const OptionSpec>(format.options), formats::file_options(),
                          format.grows ? formats::stream_options() : std::span<const OptionSpec>()}) {
    for (const OptionSpec& spec : list) {
      const bool applies = direction == formats::Direction::Read ? spec.for_sources : spec.for_targets;
      if (applies && std::ranges::count(specs, spec.name, &OptionSpec::name) == 0) specs.push_back(spec);
    }
  }
  return specs;
}

std::vector<OptionSpec> options_of_type(bool is_record) {
  std::vector<OptionSpec> specs;
  for (const OptionSpec& spec : formats::field_options()) {
    const bool for_records =
        spec.name == "repeat" || spec.name == "prefix" || spec.name == "pattern" || spec.name == "regex";
    const bool for_all = spec.name == "start" || spec.name == "width";
    if (for_all || for_records == is_record) specs.push_back(spec);
  }
  return specs;
}

}  // namespace tenon::check
