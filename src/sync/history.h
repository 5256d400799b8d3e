#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tenon::sync {

/// What `changed(x)` compares with: for each `x`, a digest of its value for each key. It holds no value itself.
class History {
 public:
  static constexpr int version = 1;

  History() = default;
  explicit History(std::string_view saved);
  std::string save() const;

  /// `digest` stands for the value of `watched`, and `key` is a form.
  bool has(const std::string& watched, std::string_view key, std::string_view digest) const;
  bool knows(const std::string& watched, std::string_view key) const;
  void set(const std::string& watched, std::string_view key, std::string_view digest);
  /// Says that nothing is to be known of the key.
  void forget(const std::string& watched, std::string_view key);

  bool empty() const { return digests_.empty(); }
  /// Takes over all that was set and forgotten in `later`.
  void update(const History& later);

 private:
  /// By a hash of the key. 0 marks what is forgotten.
  using Digests = std::unordered_map<uint64_t, uint64_t>;

  const uint64_t* find(const std::string& watched, std::string_view key) const;

  std::map<std::string, Digests> digests_;
};

}  // namespace tenon::sync
