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
  void value(const std::string& value) { text(value); }
  /// Any kind of number, as its bytes.
  template <class T>
  void value(const T& value) {
    text({reinterpret_cast<const char*>(&value), sizeof value});
  }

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
  void value(std::string& value) { value = text(); }
  template <class T>
  void value(T& value) {
    text().copy(reinterpret_cast<char*>(&value), sizeof value);
  }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(size_t size);

  std::string_view rest_;
};

}  // namespace tenon
