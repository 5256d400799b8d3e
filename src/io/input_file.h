#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/stream.h"

namespace tenon::io {

/// How another thread follows and stops a read. Each part may be null, and must outlive the input.
struct InputWatch {
  /// Grows by the bytes taken from the file, before unpacking.
  std::atomic<uint64_t>* bytes_read = nullptr;
  /// Once it is true, a read that waits on a pipe throws within 50 ms.
  const std::atomic<bool>* stop = nullptr;
};

/// A file, a pipe, or standard input for "-". A name that ends in `.gz` or `.zst` is unpacked.
std::unique_ptr<Input> open_input(const std::string& path, InputWatch watch = {});

/// The files that a path with `*` matches, in name order; it throws if there is none. Any other path gives itself.
std::vector<std::string> expand_path(const std::string& path);
/// The same, but there may be none.
std::vector<std::string> matching_paths(const std::string& path);
/// Whether `path`, which may hold a `*`, would give `other` if that file existed.
bool path_matches(const std::string& path, const std::string& other);

}  // namespace tenon::io
