#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tenon {

/// "did you mean `quantity`?" for the candidate nearest to `name`, or "" if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace tenon
