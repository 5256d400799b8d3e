#include "sync/history.h"

#include <xxhash.h>

#include "base/saved.h"

namespace tenon::sync {
namespace {

uint64_t hash_of(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

/// Equal values of two keys do not look equal.
uint64_t keyed_digest(std::string_view key, std::string_view digest) {
  return XXH3_64bits_withSeed(digest.data(), digest.size(), hash_of(key)) | 1;
}

}  // namespace

History::History(std::string_view saved) {
  for (SavedReader reader(saved); !reader.at_end();) {
    Digests& digests = digests_[std::string(reader.text())];
    for (size_t count = reader.size(); count > 0; --count) {
      const uint64_t key = reader.size();
      digests[key] = reader.size();
    }
  }
}

std::string History::save() const {
  SavedWriter writer;
  for (const auto& [watched, digests] : digests_) {
    writer.text(watched);
    writer.number(std::ssize(digests));
    for (const auto& [key, digest] : digests) {
      writer.number(static_cast<int64_t>(key));
      writer.number(static_cast<int64_t>(digest));
    }
  }
  return std::move(writer.bytes);
}

const uint64_t* History::find(const std::string& watched, std::string_view key) const {
  const auto digests = digests_.find(watched);
  if (digests == digests_.end()) return nullptr;
  const auto found = digests->second.find(hash_of(key));
  return found == digests->second.end() ? nullptr : &found->second;
}

bool History::knows(const std::string& watched, std::string_view key) const { return find(watched, key) != nullptr; }

bool History::has(const std::string& watched, std::string_view key, std::string_view digest) const {
  const uint64_t* found = find(watched, key);
  return found && *found == keyed_digest(key, digest);
}

void History::set(const std::string& watched, std::string_view key, std::string_view digest) {
  digests_[watched][hash_of(key)] = keyed_digest(key, digest);
}

void History::forget(const std::string& watched, std::string_view key) { digests_[watched][hash_of(key)] = 0; }

void History::update(const History& later) {
  for (const auto& [watched, digests] : later.digests_) {
    Digests& own = digests_[watched];
    for (const auto& [key, digest] : digests) {
      if (digest) own[key] = digest;
      if (!digest) own.erase(key);
    }
  }
}

}  // namespace tenon::sync
