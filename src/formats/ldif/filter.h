#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "types/options.h"

/// Search filters, as RFC 4515 spells them.
namespace tenon::formats::ldif {

/// Escapes the value, so that it matches only itself.
std::string equality_filter(std::string_view attribute, std::string_view value);
std::string escape_in_filter(std::string_view value);

/// The attributes that a filter tests, or nothing if the text is not one filter.
std::optional<TextList> filter_attributes(std::string_view filter);

}  // namespace tenon::formats::ldif
