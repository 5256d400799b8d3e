#include "formats/xml/row_decoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

/// XML Schema lets a date name its zone, as in `2024-03-25+01:00`. The day is the one written.
std::string_view without_zone(std::string_view date) {
  constexpr size_t day_size = 10;
  const std::string_view text = trim(date);
  if (text.size() <= day_size || text[4] != '-' || text[7] != '-') return date;
  const std::string_view zone = text.substr(day_size);
  const bool is_offset = zone.size() == 6 && (zone[0] == '+' || zone[0] == '-') && zone[3] == ':' &&
                         std::ranges::count_if(zone, [](char c) { return c >= '0' && c <= '9'; }) == 4;
  return zone == "Z" || is_offset ? text.substr(0, day_size) : date;
}

[[gnu::always_inline]] inline void set_text(Cells& cells, Slot slot, std::string_view text) {
  if (cells.type().is(Kind::Date) && text.size() > 10 && !cells.type().options().has("format")) [[unlikely]]
    text = without_zone(text);
  cells.set_text(slot, text);
}

std::string describe_repeat(const Cells& field) {
  const std::string_view name = field.name();
  if (name.starts_with('@')) return fmt::format("`{}` occurs in several namespaces: give the field a prefix", name);
  return fmt::format("<{}> occurs more than once, but is declared as one value: make it a list, [{}]", name,
                     field.type().is_nested() ? "{ … }" : field.type().to_string());
}

bool has_plain_twin(const Attribute& attribute, const Tag& tag) {
  return std::ranges::any_of(tag.attributes,
                             [&](const Attribute& other) { return other.name.qualified == attribute.name.local; });
}

}  // namespace

RowDecoder::RowDecoder(const ReadSpec& spec) : file_(spec.file), builder_(spec), scanner_(spec.file) {
  const std::vector<NameTest> path = row_path(spec.options);
  row_level_ = std::max<size_t>(path.size(), 1);
  nodes_.resize(row_level_);
  Node& row = make_node(builder_.root(), false, spec.options);
  row.is_row = true;
  if (path.empty()) nodes_[0].any_child = &row;
  for (size_t i = 0; i < path.size(); ++i) nodes_[i].children.add(path[i], i + 1 < row_level_ ? &nodes_[i + 1] : &row);
  frames_.resize(std::min(nodes_.size(), most_depth) + 1);
}

RowDecoder::Node& RowDecoder::make_node(Cells& field, bool repeats, const Options& options) {
  Node& node = nodes_.emplace_back();
  Cells& cells = repeats && field.type().is(Kind::List) && !field.type().is_keyed() ? field.item() : field;
  node.field = &field;
  node.cells = &cells;
  if (cells.type().is_keyed()) {
    node.role = Node::Role::Keyed;
    node.any_child = &make_node(cells.item().fields()[1], true, options);
  } else if (cells.type().is(Kind::List)) {
    node.role = Node::Role::Items;
    node.any_child = &make_node(cells, true, options);
  } else if (cells.type().is(Kind::Record)) {
    node.role = Node::Role::Record;
    for (Cells& each : cells.fields()) add_field(node, each, options);
  } else {
    node.role = Node::Role::Value;
    node.text = &cells;
  }
  return node;
}

void RowDecoder::add_field(Node& record, Cells& field, const Options& options) {
  if (field.levels_above() >= row_level_) return;
  Node& owner = field.levels_above() ? nodes_[row_level_ - field.levels_above()] : record;
  if (field.name() == text_field) {
    record.text = &field;
    return;
  }
  Node& node = make_node(field, true, options);
  const bool is_attribute = field.name().starts_with('@');
  (is_attribute ? owner.attributes : owner.children).add({field.name().substr(is_attribute), options}, &node);
  if (field.levels_above()) owner.values_above.push_back(&node);
}

bool RowDecoder::read_attributes(const Node& node, Slot slot, const Tag& tag) {
  bool found = false;
  for (const Attribute& attribute : tag.attributes) {
    const Node* field = node.attributes.find(attribute.name);
    if (!field) continue;
    Cells& cells = *field->cells;
    // `@type` is not `xsi:type`, nor `x:type` where there is a plain `type` too.
    if (attribute.name.has_prefix() && !cells.name().contains(':') &&
        (attribute.name.uri == instance_namespace || has_plain_twin(attribute, tag)))
      continue;
    if (node.role == Node::Role::Ancestor) slot = field->slot_above;
    if (cells.is_given(slot)) reject_repeated(cells);
    set_text(cells, slot, attribute.value);
    found = true;
  }
  return found;
}

[[gnu::always_inline]] inline void RowDecoder::open(const Node& node, Slot slot, const Tag& tag) {
  Frame& frame = *++top_;
  frame.node = &node;
  frame.slot = slot;
  frame.wants_text = node.text;
  frame.has_children = frame.is_joined = false;
  frame.text = empty_text;
  if (node.role == Node::Role::Value && !tag.nil) return;
  const bool has_attributes = !tag.attributes.empty() && read_attributes(node, slot, tag);
  if (node.role == Node::Role::Ancestor) return;
  if (node.role == Node::Role::Record && (!tag.nil || has_attributes || node.is_row)) {
    node.cells->open_record(slot);
    frame.wants_text &= !tag.nil;
  } else if (tag.nil) {
    node.cells->set_null(slot);
    --top_;
    skipped_depth_ = 1;
  } else {
    node.cells->open_list(slot);
    frame.latest_key = {};
  }
}

[[gnu::always_inline]] inline void RowDecoder::start_field(const Node& node, Slot slot, const Tag& tag) {
  if (node.field != node.cells) {
    slot = node.field->add_item(slot);
  } else if (node.cells->is_given(slot)) [[unlikely]] {
    reject_repeated(*node.cells);
    skipped_depth_ = 1;
    return;
  }
  open(node, slot, tag);
}

[[gnu::always_inline]] inline void RowDecoder::start(const Tag& tag) {
  if (skipped_depth_) {
    ++skipped_depth_;
    return;
  }
  const Node& parent = *top_->node;
  top_->has_children = true;
  Node* node = parent.any_child ? parent.any_child : parent.children.find(tag.name);
  if (!node) {
    skipped_depth_ = 1;
  } else if (parent.role == Node::Role::Ancestor) {
    start_under_ancestor(*node, tag);
  } else if (parent.role == Node::Role::Keyed) {
    start_entry(tag);
  } else {
    start_field(*node, top_->slot, tag);
  }
}

void RowDecoder::start_under_ancestor(Node& node, const Tag& tag) {
  if (node.is_row) {
    const Slot row = builder_.add_row();
    row_start_ = tag.start;
    levels_with_rows_ = level();
    for (const Frame& ancestor : std::span(frames_.data(), top_ + 1)) {
      if (ancestor.repeated_above) reject_repeated(*ancestor.repeated_above);
    }
    open(node, row, tag);
  } else if (node.role == Node::Role::Ancestor) {
    levels_with_rows_ = std::min(levels_with_rows_, level());
    top_[1].repeated_above = nullptr;
    for (Node* value : node.values_above) value->slot_above = builder_.add_above(*value->field);
    open(node, 0, tag);
  } else if (level() > levels_with_rows_) {
    start_field(node, node.slot_above, tag);
  } else {
    Failure failure(codes::not_in_file, fmt::format("<{}> comes after the rows that read it", tag.name.qualified),
                    file_, block_->line_at(tag.start - block_->text().data()));
    failure.field = node.field->path();
    failure.hint = "end `each:` at the element that holds both, and declare the rows as a list in it";
    throw failure;
  }
}

void RowDecoder::start_entry(const Tag& tag) {
  Cells& entries = *top_->node->cells;
  const Node& value = *top_->node->any_child;
  const std::string_view name = tag.name.local;
  if (value.field == value.cells || top_->latest_key != name) {
    top_->latest_key = name;
    const Slot entry = top_->latest_entry = entries.add_item(top_->slot);
    entries.item().open_record(entry);
    entries.item().fields()[0].set_text(entry, name.contains("_x") ? arena_->copy(key_for_name(name)) : name);
  }
  start_field(value, top_->latest_entry, tag);
}

void RowDecoder::reject_repeated(const Cells& field) {
  if (row_start_) return builder_.reject_row(codes::repeated_value, describe_repeat(field), &field);
  Frame* ancestor = top_;
  while (ancestor->node->role != Node::Role::Ancestor) --ancestor;
  ancestor->repeated_above = &field;
}

[[gnu::always_inline]] inline void RowDecoder::text(std::string_view piece) {
  // A value takes the text of the elements within it too, as in XPath.
  if (!top_->wants_text || (skipped_depth_ && top_->node->role != Node::Role::Value)) return;
  if (top_->text.empty()) {
    top_->text = piece;
  } else {
    join_text(piece);
  }
}

void RowDecoder::join_text(std::string_view piece) {
  if (!std::exchange(top_->is_joined, true)) top_->joined = top_->text;
  top_->joined += piece;
}

[[gnu::always_inline]] inline void RowDecoder::store_text(Frame& frame) {
  const std::string_view text = frame.is_joined ? arena_->copy(frame.joined) : frame.text;
  if (frame.has_children && frame.node->role == Node::Role::Record && is_blank(text)) return;
  set_text(*frame.node->text, frame.slot, text);
}

[[gnu::always_inline]] inline void RowDecoder::end(const char* after) {
  if (skipped_depth_) {
    if (--skipped_depth_) return;
  } else {
    if (top_->wants_text) store_text(*top_);
    --top_;
  }
  if (top_->node->role == Node::Role::Ancestor && row_start_)
    records_.emplace_back(std::exchange(row_start_, nullptr), after);
}

/// A forgotten `each:` must not pass as one row of nulls.
void RowDecoder::check_unnamed_root() {
  const std::span<Cells> fields = builder_.root().fields();
  if (!nodes_.front().any_child || records_.empty() || !frames_[1].has_children) return;
  if (fields.empty() || std::ranges::any_of(fields, [](const Cells& field) { return field.is_given(0); })) return;
  builder_.drop_row();
  records_.clear();
  Failure failure(codes::not_in_file, "the root element has none of the declared fields", file_);
  failure.hint = R"(name the path to the rows, as in `each: "orders/order"`)";
  throw failure;
}

Decoded RowDecoder::decode(DocumentBlock& block, Arena& arena) {
  block_ = &block;
  arena_ = &arena;
  builder_.clear();
  records_.clear();
  top_ = frames_.data();
  top_->node = &nodes_.front();
  skipped_depth_ = levels_with_rows_ = 0;
  row_start_ = nullptr;
  std::exception_ptr failure;
  try {
    scanner_.scan(block, arena, *this);
    check_unnamed_root();
  } catch (const Failure&) {
    failure = std::current_exception();
  }
  if (row_start_) builder_.drop_row();
  Decoded decoded = builder_.finish(arena);
  decoded.failure = failure;
  return decoded;
}

}  // namespace tenon::formats::xml
