#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/fault.h"
#include "values/json_scanner.h"

namespace tenon::formats::json {

/// Why a file is not JSON, or passes a limit, by what the scanner last noted. It has no file or line yet.
Failure syntax_failure(const JsonScanner& scanner, const char* end);

/// Steps through one JSON document that arrives in pieces, and checks its grammar.
class Cursor {
 public:
  enum class Step : uint8_t {
    Key,
    Value,    ///< One starts at `at`. The caller enters or takes it.
    Close,    ///< Of an array or object.
    End,      ///< Of the document and the text.
    Starved,  ///< The text stops short. It must be given again from `consumed` on, with more.
    Failed,
  };

  /// The text must have a NUL byte after it, and padding. With `at_end`, no more will come.
  void resume(std::string_view text, bool at_end);
  /// Starts another document.
  void restart() {
    closers_.clear();
    expected_ = Expected::Value;
  }

  Step next();
  /// The latest key, without its escapes. It lasts until the next step.
  std::string_view key() const { return key_; }
  /// False if it has half of a surrogate pair. `key` is then as it was written.
  bool key_is_text() const { return key_is_text_; }
  const char* at() const { return value_; }

  /// Steps into the array or object at `at`.
  void enter();
  /// Passes the whole value at `at`. If it cannot, `next` says why.
  std::optional<std::string_view> take();
  /// Passes as many items of the current array as the text holds, and leaves it to the caller to check them.
  std::optional<std::string_view> take_items();

  int depth() const { return static_cast<int>(closers_.size()); }
  bool in_array() const { return closers_.ends_with(']'); }
  const char* consumed() const { return consumed_; }
  /// After `Failed`.
  Failure failure() const;
  const char* problem_at() const { return scanner_.problem_at(); }

 private:
  enum class Expected : uint8_t { Value, First, Key, Separator };

  Step read_key(const char* at);
  Step stop();
  Step stop(const char* at, std::string_view expected);

  JsonScanner scanner_;
  std::string closers_;
  Expected expected_ = Expected::Value;
  std::optional<Step> stopped_;
  const char* consumed_ = nullptr;
  const char* value_ = nullptr;
  const char* end_ = nullptr;
  bool at_end_ = false;
  std::string_view key_;
  bool key_is_text_ = true;
  Buffer unescaped_;
};

/// Puts a NUL byte after a part of a block's text, as the scanner needs, and gives the byte that was there.
inline char terminate(std::string_view text, char with = '\0') {
  return std::exchange(const_cast<char*>(text.data())[text.size()], with);
}

}  // namespace tenon::formats::json
