#pragma once

#include <string_view>

#include "base/fault.h"
#include "connect/database/driver.h"

/// The bad records of a table. None quotes the value of a column whose name says that it is secret.
namespace tenon::connect {

Fault misfit(const Field& field, const Column& values, uint32_t row, std::string_view column_type);
/// What the server said of one of the rows, which have that type.
std::string describe_refusal(const Refusal& refusal, const Type& type, const Column& rows, uint32_t row);

}  // namespace tenon::connect
