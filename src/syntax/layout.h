#pragma once

#include <cstdint>
#include <vector>

#include "syntax/tree.h"

namespace tenon::syntax {

/// What stands between a token and the one before it.
enum class Gap : uint8_t {
  AsWritten,  ///< A line end if the author put one there, else as `spaced` says.
  SameLine,
  NewLine,
  BlankLine,
};

/// Where the formatter puts one token.
struct Placement {
  Gap gap = Gap::AsWritten;
  bool spaced = true;
  bool dropped = false;      ///< A comma that the layout does not need.
  bool comma_after = false;  ///< A comma that the author left out.
  bool closes = false;       ///< Comments before it belong to the inside of its brackets.
  /// On a new line it is indented as the line of the token `anchor`, and one level more if `deeper`.
  bool deeper = false;
  uint32_t anchor = 0;
};

/// Places the tokens of a tree that has no syntax error.
class Layout {
 public:
  explicit Layout(const Tree& tree);

  const Placement& operator[](size_t token) const { return places_[token]; }
  /// To be called with each token in turn, once its column is known: breaks up what starts there and would not fit.
  void fit(size_t token, size_t column);

 private:
  struct Group {
    const Node* node;
    uint32_t open;
    uint32_t close;
    std::vector<const Node*> items;
  };

  uint32_t first(const Node& node) const { return static_cast<uint32_t>(tree_.token_at(node.span.begin)); }
  uint32_t last(const Node& node) const { return static_cast<uint32_t>(tree_.token_at(node.span.end - 1)); }
  std::string_view text(size_t token) const { return tree_.file().text(tree_.tokens()[token].span); }
  bool starts_line(size_t token) const { return tree_.tokens()[token].starts_line; }
  bool on_one_line(const Group& group) const;

  void space_tokens();
  void place(const Node& node, uint32_t anchor);
  void place_declarations();
  void open_group(const Node& node, uint32_t open);
  void set_comma(const Node& item, bool wanted);
  void flatten(const Group& group);
  void expand(const Group& group, bool every_item);

  const Tree& tree_;
  std::vector<Placement> places_;
  std::vector<uint32_t> partners_;  ///< For an opening bracket, its closing one.
  std::vector<Group> flat_groups_;  ///< Those on one line, by their first token.
  size_t next_group_ = 0;
};

/// The columns that the text takes.
size_t width_of(std::string_view text);

}  // namespace tenon::syntax
