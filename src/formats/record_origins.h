#pragma once

#include <span>

#include "formats/block_cutter.h"

namespace tenon::formats {

/// The origins of records that are parts of the block's text, in order.
Origins locate_records(std::string_view file, const TextBlock& block, std::span<const std::string_view> records,
                       Arena& arena);

}  // namespace tenon::formats
