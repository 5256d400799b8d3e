#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/stream.h"

namespace tenon::io {

/// One direction of one kind of compression, a piece at a time.
class Codec {
 public:
  struct Step {
    size_t written = 0;
    bool member_ended = false;  ///< An unpacker goes on with the next member; a packer is used up.
    std::string_view error;     ///< Empty if all is well.
  };

  virtual ~Codec() = default;
  /// Takes bytes from the front of `from`. `last` tells a packer to end the member once they are used up.
  virtual Step step(std::string_view& from, char* into, size_t capacity, bool last) = 0;
};

struct Packing {
  std::string_view extension;
  std::string_view name;
  std::unique_ptr<Codec> (*make_unpacker)();
  std::unique_ptr<Codec> (*make_packer)();
};

extern const Packing gzip_packing;
extern const Packing zstd_packing;

/// By the end of the name, in any case. Null for a file that is not packed.
const Packing* packing_of(std::string_view path);

/// "a.csv" for "a.csv.gz".
std::string_view without_packing_extension(std::string_view path);

/// Reads any number of members. Data that is damaged or cut off is an error; `file` is for the message.
std::unique_ptr<Input> unpack(std::unique_ptr<Input> packed, const Packing& packing, std::string file);

}  // namespace tenon::io
