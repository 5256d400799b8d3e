#pragma once

#include "formats/format.h"

namespace tenon::formats {

const Format& xml_format();

}  // namespace tenon::formats
