#pragma once

#include "functions/site.h"

namespace tenon::functions {

/// `x in list`
Kernel bind_membership(Site& site);

}  // namespace tenon::functions
