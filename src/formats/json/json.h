#pragma once

#include "formats/format.h"

namespace tenon::formats {

const Format& json_format();
const Format& jsonl_format();

}  // namespace tenon::formats
