#include "connect/database/digests.h"

#include <xxhash.h>
#include <algorithm>
#include <utility>

namespace tenon::connect {

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return Digest{hash.high64 | 1} << 64 | hash.low64;
}

bool DigestSet::add(Digest digest) {
  if (size_ * 4 >= slots_.size() * 3) {
    const std::vector<Digest> old = std::exchange(slots_, std::vector<Digest>(std::max<size_t>(64, slots_.size() * 2)));
    size_ = 0;
    for (const Digest kept : old)
      if (kept) add(kept);
  }
  for (auto slot = static_cast<size_t>(digest);; ++slot) {
    Digest& held = slots_[slot & (slots_.size() - 1)];
    if (held == digest) return false;
    if (held) continue;
    held = digest;
    ++size_;
    return true;
  }
}

}  // namespace tenon::connect
