#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tenon {

using TextList = std::vector<std::string>;
using TextPairs = std::vector<std::pair<std::string, std::string>>;

/// Which values an option takes. `Texts` takes one text or a list and stores a list; `Size` takes a count of bytes
/// or a text such as "64MB" and stores an int; `Pairs` takes a record of texts; a `Duration` is stored in microseconds.
enum class OptionKind : uint8_t { Bool, Int, Text, Texts, Pairs, Size, Duration };

/// One option that an endpoint or a field's type accepts.
struct OptionSpec {
  std::string_view name;
  OptionKind kind;
  std::string_view description;
  std::vector<std::string_view> choices;  ///< If not empty, the only texts allowed.
  bool for_sources = true;
  bool for_targets = true;
};

/// An option, or a shape, that cannot work. The checker turns it into a diagnostic at the option or field named.
struct OptionProblem {
  std::string message;
  std::string hint;
  std::string option;
  std::string field;  ///< A path such as "customer.name".
};

/// The options as written on an endpoint or a field's type, already checked against their specs.
class Options {
 public:
  using Setting = std::variant<bool, int64_t, std::string, TextList, TextPairs>;

  void set(std::string name, Setting value);
  bool has(std::string_view name) const { return settings_.contains(name); }
  bool empty() const { return settings_.empty(); }

  std::optional<bool> flag(std::string_view name) const;
  std::optional<int64_t> number(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  /// Empty if the option is absent.
  TextList texts(std::string_view name) const;
  TextPairs pairs(std::string_view name) const;

  const std::map<std::string, Setting, std::less<>>& all() const { return settings_; }

 private:
  template <class T>
  std::optional<T> find(std::string_view name) const;

  std::map<std::string, Setting, std::less<>> settings_;
};

/// Reads "64MB", "256M", "2GiB" or "1000" as bytes. Every unit is a power of 1,024.
std::optional<int64_t> parse_size(std::string_view text);

}  // namespace tenon
