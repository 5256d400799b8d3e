#pragma once

#include <expected>
#include <string>

#include "base/codes.h"

namespace tenon {

/// Why a text is not a value of its type.
struct Misread {
  Code code;
  std::string reason;  ///< The end of a message that starts with the text: "is not an int".
};

template <class T>
using Reading = std::expected<T, Misread>;

inline std::unexpected<Misread> misread(Code code, std::string reason) {
  return std::unexpected(Misread{code, std::move(reason)});
}

}  // namespace tenon
