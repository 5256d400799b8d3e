#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/json/cursor.h"

namespace tenon::formats::json {

/// The keys in `each:`.
std::vector<std::string> each_path(const Options& options);

/// A part of a document that a worker decodes.
struct Piece {
  /// One or more rows, with commas between them. Empty for a value above the rows.
  std::string_view rows;
  int depth = 0;
  /// Which of the row's fields takes `above` for the rows that follow.
  std::optional<size_t> field;
  /// Padded JSON, or null if the value is missing.
  std::shared_ptr<const std::string> above;
};

/// Follows `each:` through a document that arrives in pieces, and checks all that lies around the rows.
class RowFinder {
 public:
  struct Found {
    std::vector<Piece> pieces;
    std::optional<Failure> failure;  ///< It comes after the pieces, and has no file or line yet.
    const char* failure_at = nullptr;
  };

  explicit RowFinder(const Spec& spec);

  /// Goes on with text of a block. Fills `found`, and gives how many bytes it is done with.
  size_t find(std::string_view text, bool at_end, Found& found);
  /// Starts another document.
  void restart();

  /// Whether the path has occurred.
  bool has_found_path() const { return has_found_path_; }
  /// For the end of the input: the error for a path that should have occurred.
  std::optional<Failure> missing_path() const;

 private:
  static constexpr int off_path = -1;

  /// An array or object that is open.
  struct Frame {
    int level = off_path;       ///< How many keys of the path lead to it.
    bool excuses_path = false;  ///< It is empty so far, and stands where rows would be expected.
    uint64_t runs_before = 0;
  };
  struct Above {
    size_t field = 0;
    int level = 0;
    std::string name;
    std::shared_ptr<const std::string> value;
    bool is_announced = false;
  };

  size_t find_in_terminated(std::string_view text, bool at_end, Found& found);
  void see_key(Found& found);
  void see_value(Found& found);
  void enter(int level);
  void take_above(Above& above);
  void add_rows(std::optional<std::string_view> rows, Found& found);

  Cursor cursor_;
  std::optional<std::string> each_;
  std::vector<std::string> path_;
  std::vector<Frame> frames_;
  std::vector<Above> aboves_;
  int next_level_ = 0;  ///< For the value after the latest key.
  Above* next_above_ = nullptr;
  uint64_t runs_ = 0;
  bool has_found_path_ = false;
  bool may_lack_path_ = false;
  int deepest_level_ = 0;
  std::vector<std::string> keys_at_deepest_;
};

}  // namespace tenon::formats::json
