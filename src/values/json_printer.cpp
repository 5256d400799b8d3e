#include "values/json_printer.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "base/codes.h"
#include "values/json_program.h"
#include "values/json_scanner.h"
#include "values/json_text.h"

namespace tenon {
namespace {

using Action = JsonSlot::Action;

bool has_just_opened(const char* out) { return (out[-1] | 0x20) == '{'; }

char* print_break(char* out, size_t margin) {
  *out = '\n';
  return std::fill_n(out + 1, margin, ' ');
}

/// Runs a program over a block. Up to `limit_`, the buffer has the program's room to spare, so only values of unbounded
/// size have to check.
class Printing {
 public:
  Printing(const JsonProgram& program, size_t indent, Buffer& buffer, Faults& faults)
      : program_(program), indent_(indent), buffer_(buffer), faults_(faults) {}

  void print_rows(uint32_t count, size_t* ends) {
    char* out = grow(buffer_.data() + buffer_.size(), 0);
    for (row_ = 0; row_ < count; ++row_) {
      out = run(program_.slots(), row_, ensure(out, 0));
      ends[row_] = static_cast<size_t>(out - buffer_.data());
    }
    buffer_.keep(out);
  }

 private:
  char* ensure(char* out, size_t bytes) {
    if (limit_ - out < static_cast<ptrdiff_t>(bytes)) [[unlikely]]
      return grow(out, bytes);
    return out;
  }

  [[gnu::noinline]] char* grow(char* out, size_t bytes) {
    buffer_.keep(out);
    out = buffer_.reserve(bytes + program_.room());
    limit_ = buffer_.data() + buffer_.capacity() - program_.room();
    return out;
  }

  char* run(const JsonSlot* slot, size_t row, char* out) {
    for (;; ++slot) {
      out = simd::copy(out, slot->fragment);
      if (slot->nulls && slot->nulls[row]) {
        if (slot->action != Action::Omit) out = std::ranges::copy(slot->shape->null_text, out).out;
        slot += slot->inner;
      } else if (slot->action == Action::Text) {
        out = print_string(out, static_cast<const std::string_view*>(slot->values)[row]);
      } else if (slot->action == Action::Int) {
        out = print_int(out, static_cast<const int64_t*>(slot->values)[row]);
      } else if (slot->action == Action::End) {
        return out;
      } else if (slot->action == Action::Decimal) {
        out = print_decimal(out, static_cast<const Int128*>(slot->values)[row], slot->scale);
      } else if (slot->action == Action::Date) {
        *out = '"';
        out = print_date(out + 1, static_cast<const int64_t*>(slot->values)[row]);
        *out++ = '"';
      } else if (slot->action == Action::List || slot->action == Action::Keyed) {
        out = print_list(*slot, row, out);
        slot += slot->inner;
      } else {
        out = print_other(*slot, row, out);
      }
    }
  }

  [[gnu::always_inline]] char* print_string(char* out, std::string_view text) {
    out = ensure(out, text.size());
    *out++ = '"';
    out = simd::copy_and_test(out, text, special_in_json) ? print_escaped(out, text) : out + text.size();
    *out = '"';
    return out + 1;
  }

  /// In slices, so that long text does not reserve six times its size.
  [[gnu::noinline]] char* print_escaped(char* out, std::string_view text) {
    constexpr size_t slice_size = 4096;
    for (size_t at = 0; at < text.size(); at += slice_size) {
      const std::string_view slice = text.substr(at, slice_size);
      out = escape_json(ensure(out, slice.size() * json_escape_growth), slice);
    }
    return out;
  }

  [[gnu::noinline]] char* print_list(const JsonSlot& slot, size_t row, char* out) {
    const Range items = static_cast<const Range*>(slot.values)[row];
    const bool keyed = slot.action == Action::Keyed;
    if (keyed) check_keys(slot, items);
    *out++ = keyed ? '{' : '[';
    for (uint32_t item = items.begin; item < items.end(); ++item) {
      *out = ',';
      out = run(&slot + 1, item, ensure(out + (!keyed && item > items.begin), 0));
    }
    if (indent_ && !has_just_opened(out)) out = print_break(out, slot.margin);
    *out = keyed ? '}' : ']';
    return out + 1;
  }

  [[gnu::noinline]] char* print_other(const JsonSlot& slot, size_t row, char* out) {
    switch (slot.action) {
      case Action::Float:
        if (!std::isfinite(slot.column->floats()[row])) {
          refuse(slot, describe_value(Kind::Float, *slot.column, row) + " cannot be written in JSON");
        }
        [[fallthrough]];
      case Action::Bare:
        return slot.shape->printer->print(out, *slot.column, row);
      case Action::Quoted:
        out = ensure(out, slot.shape->printer->most_bytes(*slot.column, row));
        *out = '"';
        out = slot.shape->printer->print(out + 1, *slot.column, row);
        *out = '"';
        return out + 1;
      case Action::Spelled: {
        char* start = scratch_.reserve(slot.shape->printer->most_bytes(*slot.column, row));
        return print_string(out, {start, slot.shape->printer->print(start, *slot.column, row)});
      }
      case Action::Json: {
        const std::string_view json = slot.column->texts()[row];
        return indent_ ? print_indented(out, json, slot.margin) : simd::copy(ensure(out, json.size()), json);
      }
      case Action::Comma:
        *out = ',';
        return out + !has_just_opened(out);
      case Action::Break:
        return has_just_opened(out) ? out : print_break(out, slot.margin);
      default:
        return out;
    }
  }

  char* print_indented(char* out, std::string_view json, size_t margin) {
    JsonScanner scanner;
    for (const char* at = json.begin(); at < json.end();) {
      if (bool escaped = false; *at == '"') {
        const std::string_view string(at, scanner.skip_string(at, escaped));
        out = simd::copy(ensure(out, string.size()), string);
        at = string.end();
        continue;
      }
      out = ensure(out, margin + indent_ + 2);
      const char byte = *at++;
      if ((byte | 0x20) == '}') margin -= indent_;
      if ((byte | 0x20) == '}' && !has_just_opened(out)) out = print_break(out, margin);
      *out++ = byte;
      if (byte == ':') *out++ = ' ';
      if ((byte | 0x20) == '{') margin += indent_;
      if (byte == ',' || ((byte | 0x20) == '{' && *at != byte + 2)) out = print_break(out, margin);
    }
    return out;
  }

  void check_keys(const JsonSlot& slot, Range entries) {
    const Column& keys = slot.column->items->field(0);
    for (uint32_t entry = entries.begin; entry < entries.end(); ++entry) {
      if (keys.is_null(entry)) return refuse(slot, "a key of an object is null");
    }
    keys_.assign(keys.texts() + entries.begin, keys.texts() + entries.end());
    std::ranges::sort(keys_);
    const auto repeated = std::ranges::adjacent_find(keys_);
    if (repeated != keys_.end()) refuse(slot, fmt::format("the key {} occurs twice", quote_value(*repeated)));
  }

  void refuse(const JsonSlot& slot, std::string message) {
    faults_.push_back({row_, codes::unwritable_value, std::move(message), slot.shape->path});
  }

  const JsonProgram& program_;
  size_t indent_;
  Buffer& buffer_;
  Faults& faults_;
  char* limit_ = nullptr;
  uint32_t row_ = 0;
  Buffer scratch_;
  std::vector<std::string_view> keys_;
};

}  // namespace

JsonPrinter::JsonPrinter(const Type& type, JsonStyle style)
    : style_(std::move(style)), shape_(std::make_shared<JsonShape>(type, "", "", style_)) {}

void JsonPrinter::print(const Column& rows, Buffer& out, size_t* ends, Faults& faults) const {
  const JsonProgram program(*shape_, rows, style_);
  Printing(program, static_cast<size_t>(style_.indent), out, faults).print_rows(rows.size, ends);
}

const Column& JsonPrinter::to_text(const Column& rows, Arena& arena, Faults& faults) const {
  thread_local Buffer printed;  // New pages for each block would cost more than the printing.
  printed.clear();
  size_t* ends = arena.allocate<size_t>(rows.size);
  print(rows, printed, ends, faults);
  const std::string_view all = arena.copy(printed.view());
  auto* texts = arena.allocate<std::string_view>(rows.size);
  for (size_t row = 0, begin = 0; row < rows.size; begin = ends[row++]) {
    texts[row] = rows.is_null(row) ? empty_text : all.substr(begin, ends[row] - begin);
  }
  return make_column(arena, rows.size, texts, rows.nulls);
}

}  // namespace tenon
