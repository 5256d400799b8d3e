#pragma once

#include "formats/format.h"

namespace tenon::formats {

const Format& ldif_format();

}  // namespace tenon::formats
