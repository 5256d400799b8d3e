#pragma once

#include <memory>
#include <optional>

#include "connect/database/driver.h"
#include "connect/files/recording.h"

namespace tenon::connect {

/// A stream whose remaining rows can be read ahead into a temporary file, before a write would change them.
class SpooledStream {
 public:
  explicit SpooledStream(std::unique_ptr<RowStream> stream) : stream_(std::move(stream)) {}

  void read_ahead(const Context& context);
  size_t fetch(Buffer& block, size_t bytes);
  const RowStream& stream() const { return *stream_; }

 private:
  void read(void* into, size_t size);

  std::unique_ptr<RowStream> stream_;
  std::optional<Recording> recording_;
  size_t offset_ = 0;
};

}  // namespace tenon::connect
