#pragma once

#include <cstddef>
#include <expected>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

/// A regular expression in RE2's syntax, which runs in time linear in the text. It is cheap to copy, and many threads
/// may use one, each through a `Matcher` of its own.
class Regex {
 public:
  struct Settings {
    bool whole = false;  ///< It must match all of the text.
    bool dot_matches_newline = false;
    bool just_in_time = true;  ///< Compile it to machine code where that means the same. Worth it for many texts.
  };

  /// Or what is wrong with the pattern.
  static std::expected<Regex, std::string> compile(std::string_view pattern, Settings settings);
  static std::expected<Regex, std::string> compile(std::string_view pattern) { return compile(pattern, {}); }
  /// A pattern that matches just this text.
  static std::string escape(std::string_view text);

  /// Not counting group 0, the whole match.
  size_t group_count() const;
  /// By group number, from 0; "" for a group with no name.
  const std::vector<std::string>& group_names() const;
  bool is_machine_code() const;

 private:
  friend class Matcher;
  struct Engines;
  std::shared_ptr<const Engines> engines_;
};

/// One thread's use of a `Regex`. Making one allocates, and matching does not: make one for each block or worker.
class Matcher {
 public:
  explicit Matcher(Regex regex);
  Matcher(Matcher&&) noexcept;
  Matcher& operator=(Matcher&&) noexcept;
  ~Matcher();

  /// Looks for the first match at or after the byte `from`. The text is valid UTF-8, with padding after it.
  bool find(std::string_view text, size_t from = 0);
  /// The same, but faster where the groups are not needed.
  bool test(std::string_view text);

  /// After `find`: whether the group took part in the match, and if so its place in the text.
  bool has_group(size_t group) const { return offsets_[2 * group] != ~size_t{0}; }
  size_t group_begin(size_t group) const { return offsets_[2 * group]; }
  size_t group_end(size_t group) const { return offsets_[2 * group + 1]; }
  std::string_view group(size_t group) const {
    return {text_ + group_begin(group), group_end(group) - group_begin(group)};
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
  const char* text_ = nullptr;
  size_t* offsets_ = nullptr;
};

}  // namespace tenon
