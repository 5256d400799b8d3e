#pragma once

#include <memory>

#include "functions/kernel.h"

/// Each skips nulls, but for those that keep the first or last value.
namespace tenon::functions {

std::unique_ptr<Accumulator> count_accumulator();
/// For numbers and durations. The average of ints or decimals has `scale` places.
std::unique_ptr<Accumulator> sum_accumulator(const Type& type);
std::unique_ptr<Accumulator> average_accumulator(const Type& type, int scale);
/// Whether any is true, or whether all are.
std::unique_ptr<Accumulator> logic_accumulator(bool all);

enum class Pick : uint8_t { Least, Greatest, First, Last };
/// For any type but lists and records.
std::unique_ptr<Accumulator> pick_accumulator(const Type& type, Pick pick);

}  // namespace tenon::functions
