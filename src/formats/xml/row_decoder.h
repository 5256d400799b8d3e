#pragma once

#include <deque>
#include <string>
#include <vector>

#include "formats/shape_builder.h"
#include "formats/xml/block_scanner.h"
#include "formats/xml/name_table.h"

namespace tenon::formats::xml {

/// Fills a shape from the elements of one block at a time.
class RowDecoder {
 public:
  explicit RowDecoder(const ReadSpec& spec);

  Decoded decode(DocumentBlock& block, Arena& arena);
  /// The latest block's rows, as they were read.
  const std::vector<std::string_view>& records() const { return records_; }

 private:
  friend class Scanner;
  friend class BlockScanner;

  /// How the elements at one place in the document are read.
  struct Node {
    enum class Role : uint8_t {
      Value,
      Record,
      Keyed,     ///< Each child is an entry.
      Items,     ///< A list within a list: each child is an item.
      Ancestor,  ///< Of the row. The document itself is the first.
    };

    Role role = Role::Ancestor;
    bool is_row = false;
    Cells* field = nullptr;  ///< As declared: `cells`, or the list of them.
    Cells* cells = nullptr;
    Cells* text = nullptr;  ///< Where its text goes, if anywhere.
    NameTable<Node> children;
    NameTable<Node> attributes;
    Node* any_child = nullptr;
    std::vector<Node*> values_above;  ///< Of an ancestor.
    Slot slot_above = 0;
  };

  /// An open element that has a node.
  struct Frame {
    const Node* node = nullptr;
    Slot slot = 0;
    bool wants_text = false;
    bool has_children = false;
    bool is_joined = false;  ///< The text is in `joined`, not in `text`.
    std::string_view text;
    std::string joined;
    std::string_view latest_key;
    Slot latest_entry = 0;
    const Cells* repeated_above = nullptr;
  };

  Node& make_node(Cells& field, bool repeats, const Options& options);
  void add_field(Node& record, Cells& field, const Options& options);

  void start_block() { levels_with_rows_ = block_->levels_with_rows; }
  void start(const Tag& tag);
  void text(std::string_view piece);
  void end(const char* after);

  void open(const Node& node, Slot slot, const Tag& tag);
  void start_under_ancestor(Node& node, const Tag& tag);
  void start_field(const Node& node, Slot slot, const Tag& tag);
  void start_entry(const Tag& tag);
  bool read_attributes(const Node& node, Slot slot, const Tag& tag);
  void reject_repeated(const Cells& field);
  void join_text(std::string_view piece);
  void store_text(Frame& frame);
  void check_unnamed_root();
  size_t level() const { return top_ - frames_.data(); }

  std::string file_;
  ShapeBuilder builder_;
  BlockScanner scanner_;
  std::deque<Node> nodes_;  ///< The document and the row's ancestors come first.
  std::vector<Frame> frames_;
  std::vector<std::string_view> records_;

  const DocumentBlock* block_ = nullptr;
  Arena* arena_ = nullptr;
  Frame* top_ = nullptr;
  size_t row_level_ = 0;
  size_t skipped_depth_ = 0;  ///< The open elements within `top_` that have no node.
  size_t levels_with_rows_ = 0;
  const char* row_start_ = nullptr;
};

}  // namespace tenon::formats::xml
