#pragma once

#include "formats/format.h"

namespace tenon::formats::xml {

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::xml
