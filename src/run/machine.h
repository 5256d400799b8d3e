#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

/// What the machine allows this process. Tests give another `root` for /proc and /sys.
namespace tenon::run {

/// The least of the machine's memory and the limits of the process and its cgroups, in bytes.
uint64_t usable_memory(const std::filesystem::path& root = "/");

/// The cores that the process may run on, or its cgroups' share of them, rounded up.
size_t usable_cores(const std::filesystem::path& root = "/");

int64_t microseconds_since_epoch();

}  // namespace tenon::run
