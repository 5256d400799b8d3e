#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "sync/entries.h"

namespace tenon::sync {

/// How the name begins under which an entry waits while another leaves the name that it wants.
inline constexpr std::string_view parking_prefix = "tenon-moving-";

/// Answers `unique`, for a target all of whose entries have been read.
class UniqueValues {
 public:
  UniqueValues(const Schema& schema, Entries& entries) : schema_(schema), entries_(entries), image_(schema.size()) {}

  /// The entry's present value of the attribute, or else `wanted`, with a number if that is taken or null.
  std::optional<std::string> choose(uint32_t entry, uint32_t attribute, std::optional<std::string_view> wanted);
  /// Takes back all that was handed out.
  void reset() { pools_.clear(); }

 private:
  struct Pool {
    /// Forms, like the keys of `last_numbers`.
    std::unordered_set<std::string> taken;
    std::unordered_map<std::string, uint64_t> last_numbers;
    std::unordered_map<uint32_t, std::string> given;
  };

  Pool& pool_of(uint32_t attribute);
  std::string form_of(uint32_t attribute, Cell value) const;

  const Schema& schema_;
  Entries& entries_;
  Image image_;
  std::map<uint32_t, Pool> pools_;
};

}  // namespace tenon::sync
