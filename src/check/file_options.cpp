#include "check/file_options.h"

#include <algorithm>

namespace tenon::check {

std::vector<OptionSpec> options_of(const formats::Format& format, formats::Direction direction) {
  std::vector<OptionSpec> specs;
  for (const auto list : {std::span<const OptionSpec>(format.options), formats::file_options()}) {
    for (const OptionSpec& spec : list) {
      const bool applies = direction == formats::Direction::Read ? spec.for_sources : spec.for_targets;
      if (applies && std::ranges::count(specs, spec.name, &OptionSpec::name) == 0) specs.push_back(spec);
    }
  }
  return specs;
}

}  // namespace tenon::check
