#pragma once

#include "formats/format.h"

namespace tenon::formats::json {

/// An array, within the objects that `each:` names; or with `each: ""`, the only row.
std::unique_ptr<Writer> open_document_writer(const Spec& spec, io::Output& output);
std::unique_ptr<Writer> open_line_writer(const Spec& spec, io::Output& output);

}  // namespace tenon::formats::json
