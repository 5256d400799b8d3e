#pragma once

#include <string>
#include <string_view>

/// The values that no message may quote: those of `env()`, what is worked out from them, and passwords.
namespace tenon {

/// From now on, in every thread, `${name}` is shown in its place.
void keep_secret(std::string_view value, std::string_view name);
/// A secret of under 6 bytes is hidden only where it is the whole text: inside one, it is most likely chance.
std::string hide_secrets(std::string_view text);

}  // namespace tenon
