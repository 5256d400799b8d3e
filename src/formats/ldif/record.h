#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "formats/block_cutter.h"

namespace tenon::formats::ldif {

/// The field that holds the parts of a `changetype: modify` record, and the fields of each part.
inline constexpr std::string_view modifications_field = "modifications";
inline constexpr std::string_view operation_field = "operation";
inline constexpr std::string_view attribute_field = "attribute";
inline constexpr std::string_view values_field = "values";

/// An attribute's name or OID, with any options: `cn;lang-en`.
bool is_attribute_name(std::string_view name);
/// `add`, `delete`, `replace` or `increment`.
bool is_operation(std::string_view name);
std::string lower_case(std::string_view name);

enum class Change : uint8_t { None, Add, Delete, Modify, Rename };
std::optional<Change> find_change(std::string_view changetype);

struct Line {
  std::string_view name;
  std::string_view value;  ///< Unfolded and decoded, with padding.
  bool is_text = true;     ///< Whether the value is valid UTF-8.
  bool is_url = false;
};

struct Modification {
  Line head;  ///< Such as `replace: cn`.
  size_t first_value = 0;
  size_t end_value = 0;
};

/// One entry or change record of RFC 2849.
struct Record {
  std::string_view text;
  std::string problem;  ///< If not empty, it is malformed.
  Change change = Change::None;
  /// From `dn` on, but for the modifications.
  std::vector<Line> lines;
  std::vector<Modification> modifications;
  std::vector<Line> values;  ///< Of the modifications.
};

/// A `FindCut` for records that end at an empty line.
BlockCutter::Cut cut_at_empty_line(std::string_view text, bool at_end);

/// Gives the records of a block, without comments, `version:` and what ldapsearch prints about its search.
class RecordParser {
 public:
  RecordParser(const std::string& file, const TextBlock& block, Arena& arena);

  /// Null at the end. It throws for bytes that are not UTF-8.
  const Record* next();

 private:
  std::string_view take_line();
  bool is_at_continuation() const;
  std::string_view take_unfolded_line();
  void add_line(std::string_view text);
  bool is_about_search();
  void find_change_type();
  void find_modifications(size_t first);
  void refuse(std::string problem);

  const std::string& file_;
  const TextBlock& block_;
  Arena& arena_;
  std::string_view rest_;
  const char* line_end_ = nullptr;
  size_t valid_size_;
  std::string unfolded_;
  Record record_;
};

}  // namespace tenon::formats::ldif
