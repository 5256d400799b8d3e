#pragma once

#include <optional>
#include <string>
#include <vector>

#include "values/json_printer.h"
#include "values/value_printer.h"

/// The inside of `JsonPrinter`.
namespace tenon {

/// A type, with all about printing it that is the same for every block.
struct JsonShape {
  JsonShape(const Type& type, const std::string& name, std::string path, const JsonStyle& style);

  Type type;
  std::string key;  ///< Quoted.
  std::string path;
  bool omits_null = false;  ///< As a member of an object.
  std::string null_text = "null";
  std::optional<ValuePrinter> printer;
  std::vector<JsonShape> children;
};

/// Prints a constant fragment, and then one thing that depends on the row.
struct JsonSlot {
  enum class Action : uint8_t {
    Text,
    Int,
    Decimal,
    Date,
    Float,
    Bare,     ///< Any other number, or a bool.
    Quoted,   ///< Any other value with nothing to escape.
    Spelled,  ///< A value whose options may give it anything.
    Json,
    Nothing,
    Comma,  ///< Unless a bracket has just opened.
    Break,  ///< A new line before a closing bracket, unless it has just opened.
    Omit,   ///< A null prints nothing at all.
    List,   ///< The inner slots, for each item.
    Keyed,
    End,  ///< Of a row or an item.
  };

  Action action = Action::Nothing;
  uint8_t scale = 0;
  uint32_t inner = 0;  ///< How many of the next slots belong to this one. A null skips them.
  std::string_view fragment;
  const uint8_t* nulls = nullptr;
  const void* values = nullptr;
  const Column* column = nullptr;
  const JsonShape* shape = nullptr;
  size_t margin = 0;  ///< The spaces before a line at this level.
};

/// The slots for one block. Whatever has no null in the block is folded into the fragments.
class JsonProgram {
 public:
  JsonProgram(const JsonShape& shape, const Column& rows, const JsonStyle& style);

  const JsonSlot* slots() const { return slots_.data(); }
  /// The most that running every slot once prints, apart from text, bytes and json.
  size_t room() const { return room_; }

 private:
  using Action = JsonSlot::Action;

  size_t add(JsonSlot slot);
  void close(size_t owner, Action last);
  void new_line(int depth);
  void add_value(const JsonShape& shape, const Column& column, const uint8_t* nulls, int depth);
  void add_record(const JsonShape& shape, const Column& column, int depth);
  void add_list(const JsonShape& shape, const Column& column, const uint8_t* nulls, int depth);
  void add_entry(const JsonShape& shape, const Column& entries, int depth);

  const JsonStyle& style_;
  Arena fragments_;
  std::string pending_;
  std::vector<JsonSlot> slots_;
  size_t room_ = 0;
};

}  // namespace tenon
