#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Numbers and texts in a row, for what Tenon saves between runs. The reader must know their order.
namespace tenon {

class SavedWriter {
 public:
  void number(int64_t value);
  void text(std::string_view value);

  std::string bytes;
};

/// Throws a `Failure` where the bytes run out.
class SavedReader {
 public:
  explicit SavedReader(std::string_view bytes) : rest_(bytes) {}

  int64_t number();
  size_t size() { return static_cast<size_t>(number()); }
  /// It points into the bytes.
  std::string_view text();
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(size_t size);

  std::string_view rest_;
};

}  // namespace tenon
