#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/fault.h"
#include "formats/xml/document_plan.h"
#include "values/value_printer.h"

namespace tenon::formats::xml {

/// Stands between the pieces of a row that has values above it: the start of each ancestor, the row, and the end of
/// each ancestor. XML cannot hold it.
inline constexpr char piece_mark = '\x01';

/// A row's element, and the text that makes a document of it, which may hold marks.
struct PrintedRow {
  uint32_t row = 0;
  std::string_view head;
  std::string_view element;
  std::string_view tail;
};

/// Prints rows as elements, for one worker.
class ElementPrinter {
 public:
  ElementPrinter(const DocumentPlan& plan, const Options& options);

  /// The ancestors' start tags and end tags, with no value above the row.
  const std::string& head() const { return head_; }
  const std::string& tail() const { return tail_; }

  void start_block(const Column& rows, Buffer& out);
  /// Appends the row's element; with values above it, a mark before each of its pieces. A fault leaves nothing.
  std::optional<Fault> print(uint32_t row);
  /// Of the text that `print` appended.
  PrintedRow pieces_of(uint32_t row, std::string_view text) const;

 private:
  /// Constant text with padding.
  class Fragment {
   public:
    Fragment(const std::string& text = "") : bytes_(text + std::string(padding, '\0')), size_(text.size()) {}
    std::string_view view() const { return {bytes_.data(), size_}; }

   private:
    std::string bytes_;
    size_t size_;
  };

  struct Part {
    enum class Form : uint8_t { Value, Record, Keyed, Items };

    const PartPlan* plan = nullptr;
    Form form = Form::Value;
    bool repeats = false;
    bool is_attribute = false;
    bool is_plain = false;  ///< Its values need no escapes and no other spelling, and have a bound on their size.
    bool nil_if_null = false;
    const Column* column = nullptr;
    const Column* values = nullptr;  ///< `column`, or its items if it repeats.
    std::optional<ValuePrinter> printer;
    size_t room = 0;  ///< For the tags, and a plain value.
    Fragment open;    ///< Without its `>` where attributes follow.
    Fragment close;
    Fragment nil;
    std::string line_start;
    std::string end_line_start;
    size_t attribute_count = 0;
    std::vector<Part> parts;
  };

  Part compile(const PartPlan& plan, size_t depth, bool in_text);
  static void compile_tags(Part& part, const std::string& name, const std::string& declarations);
  std::string line_start(size_t depth) const;
  static void bind(Part& part, const Column& column);

  void print_field(Part& part, uint32_t row);
  void print_one(Part& part, uint32_t row);
  void print_value(Part& part, uint32_t row);
  void print_special_value(Part& part, uint32_t row);
  void print_record(Part& part, uint32_t row);
  void print_entries(Part& part, uint32_t row);
  void print_ancestor(Part& part, uint32_t row, size_t depth);
  void start_element(Part& part, uint32_t row);
  void end_element(const Part& part, size_t content);
  void put_escaped(Part& part, std::string_view text);
  void put(const Fragment& fragment);

  const DocumentPlan& plan_;
  Options options_;
  std::optional<int64_t> indent_;
  std::string head_;
  std::string tail_;
  Part root_;
  Part* row_ = nullptr;
  Buffer* out_ = nullptr;
  Buffer spelled_;
  std::optional<Fault> fault_;
};

}  // namespace tenon::formats::xml
