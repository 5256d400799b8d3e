#pragma once

#include "formats/format.h"

namespace tenon::formats::ldif {

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output);

}  // namespace tenon::formats::ldif
