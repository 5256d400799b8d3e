#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source_file.h"

namespace tenon::syntax {

struct StringLiteral {
  std::string value;
  /// For each byte of the value, and for its end, the offset in the file that spells it.
  std::vector<uint32_t> origins;
  std::optional<Span> bad_escape;  ///< The first.
};

/// Decodes a token of kind String.
StringLiteral read_string(const SourceFile& file, Span token);

}  // namespace tenon::syntax
