#pragma once

#include "functions/site.h"

/// Between values and text, by the same options as a field's type has.
namespace tenon::functions {

/// These heed the settings named `format` (or `pattern`), `zone`, `ambiguous`, `year`, `decimal` and `thousands`.
Kernel reading_kernel(const Type& type, const Settings& settings);
Kernel printing_kernel(const Type& type, const Settings& settings = {});

/// From a timestamp to a datetime, and back, by the setting named `zone`, or in UTC.
Kernel to_local_kernel(const Settings& settings);
Kernel to_instant_kernel(const Settings& settings);

/// From text to bytes, and back, by the setting named `encoding`, or as UTF-8.
Kernel encoding_kernel(const Settings& settings);
Kernel decoding_kernel(const Settings& settings);

}  // namespace tenon::functions
