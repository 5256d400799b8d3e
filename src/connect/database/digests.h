#pragma once

#include <string_view>
#include <vector>

#include "values/decimal.h"

namespace tenon::connect {

/// 128 bits that stand for some bytes. It is never 0.
using Digest = UInt128;

Digest digest_of(std::string_view bytes);

class DigestSet {
 public:
  /// False if it is there already.
  bool add(Digest digest);

 private:
  std::vector<Digest> slots_;
  size_t size_ = 0;
};

}  // namespace tenon::connect
