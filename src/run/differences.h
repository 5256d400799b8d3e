#pragma once

#include <string>
#include <vector>

#include "values/column.h"

namespace tenon::run {

/// Where the first rows of two columns of one type differ, as sentences: "totals[1].total is 6.60, but 6.61 is
/// expected". `name` starts each path, and items count from 1.
std::vector<std::string> describe_differences(const std::string& name, const Type& type, const Column& actual,
                                              const Column& expected);

}  // namespace tenon::run
