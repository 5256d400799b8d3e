#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "connect/connector.h"
#include "connect/files/recording.h"
#include "io/stream.h"

namespace tenon::connect {

/// Whether the path is standard input, a pipe or a device, whose bytes come only once.
bool is_stream(const std::string& path);

/// Opens the files of sources, unpacked.
class Inputs {
 public:
  explicit Inputs(Context& context) : context_(context) {}

  /// For a look at the start, such as a header: `open` later gives those bytes again. Of a path with `*` it opens the
  /// first match.
  std::unique_ptr<io::Input> peek(const std::string& path);
  /// Throws a usage error for a stream that was opened before.
  std::unique_ptr<io::Input> open(const std::string& path);

 private:
  struct Stream {
    Recording peeked;
    std::unique_ptr<io::Input> rest;
    bool is_taken = false;  ///< By `open`. From then on nothing more is kept.
  };
  class Peek;

  Stream& find_stream(const std::string& path);

  Context& context_;
  std::mutex mutex_;
  std::map<std::string, Stream> streams_;
};

}  // namespace tenon::connect
