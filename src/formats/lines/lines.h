#pragma once

#include "formats/format.h"

/// `lines` and `fixed` share a reader and a writer, since a file of either may mix patterns and widths.
namespace tenon::formats {

const Format& lines_format();
const Format& fixed_format();

namespace lines {

struct LinePlan;

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, LinePlan plan, std::unique_ptr<io::Input> input);
std::unique_ptr<Writer> open_writer(const Spec& spec, LinePlan plan, io::Output& output);

}  // namespace lines
}  // namespace tenon::formats
