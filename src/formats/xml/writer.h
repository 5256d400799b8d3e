#pragma once

#include "formats/format.h"

namespace tenon::formats::xml {

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output);

}  // namespace tenon::formats::xml
