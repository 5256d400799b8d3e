#include "values/value_reader.h"

#include <algorithm>
#include <functional>

#include "values/base64.h"
#include "values/json_text.h"
#include "values/number_reader.h"
#include "values/time_reader.h"
#include "values/time_spellings.h"
#include "values/utf8.h"

namespace tenon {
namespace {

using Text = std::string_view;

Reading<uint8_t> read_bool(Text text) {
  for (const Text yes : {"true", "yes", "1"})
    if (equals_ignoring_ascii_case(text, yes)) return 1;
  for (const Text no : {"false", "no", "0"})
    if (equals_ignoring_ascii_case(text, no)) return 0;
  return misread(codes::invalid_value, "is not a bool: true, false, yes, no, 1 or 0");
}

bool read_bool_quickly(Text text, uint8_t& value) {
  const uint64_t word = load_word(text.data());
  value = (text.size() == 4) & ((word & 0xFFFFFFFF) == (load_word("true    ") & 0xFFFFFFFF));
  return value | ((text.size() == 5) & ((word & 0xFFFFFFFFFF) == (load_word("false   ") & 0xFFFFFFFFFF)));
}

/// `rewrite` writes no more than it reads, and gives null for a mistake.
Reading<Text> read_into(Arena& arena, Text text, char* rewrite(char*, Text), const char* reason) {
  char* end = rewrite(arena.reserve(text.size()), text);
  if (!end) return misread(codes::invalid_value, reason);
  return arena.keep(end);
}

/// A Japanese keyboard types digits and marks in full width. `read` gets them as ASCII if it refuses them as they are.
auto read_in_any_width(Text text, auto read) {
  auto reading = read(text);
  if (reading || !text.contains('\xEF')) return reading;
  std::string narrow;
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = at;
    if (const char32_t code = decode_utf8(at); code >= U'！' && code <= U'～')
      narrow += static_cast<char>(code - U'！' + '!');
    else
      narrow.append(start, at);
  }
  return read(narrow);
}

constexpr auto never_quickly = [](Text, auto&) { return false; };

}  // namespace

class ValueReader::Compiled {
 public:
  Compiled(const Type& type, std::string field, const Options& source, Dialect dialect)
      : type_(type), field_(std::move(field)), blank_is_null_(dialect.blank_is_null && !type.is(Kind::Bytes)) {
    Spelling spelling = Spelling::of(type, true, source);
    if (type.is_number()) number_.emplace(type, spelling, dialect);
    if (type.kind() >= Kind::Date && type.kind() <= Kind::Timestamp) time_.emplace(type.kind(), spelling);
    nulls_ = std::move(spelling.nulls);
  }

  bool is_identity() const { return type_.is(Kind::Text) && !type_.required() && nulls_.empty(); }

  const Column& read(const Column& spelled, Arena& arena, Faults& faults) const {
    const Column& cells = nulls_.empty() ? spelled : mark_nulls(spelled, arena);
    if (!type_.is(Kind::Text))
      return with_readers(arena, [&](auto quickly, auto carefully) -> const Column& {
        return read_all(cells, arena, faults, quickly, carefully);
      });
    if (type_.required() && cells.nulls)
      for (uint32_t row = 0; row < cells.size; ++row)
        if (cells.nulls[row]) report_missing(row, faults);
    return cells;
  }

  bool accepts(Text cell) const {
    if (spells_null(cell)) return !type_.required();
    if (type_.is(Kind::Text)) return true;
    cell = trim(cell);
    if (cell.empty() && blank_is_null_) return !type_.required();
    Arena arena;
    return with_readers(arena, [&](auto, auto carefully) { return carefully(cell).has_value(); });
  }

 private:
  /// Calls `use` with the type's two ways to read: a quick one for tidy text, and a careful one for any.
  template <class Use>
  std::invoke_result_t<Use, decltype(never_quickly), Reading<uint8_t> (*)(Text)> with_readers(Arena& arena,
                                                                                              Use use) const {
    const auto read_time = [&](Text text) {
      return read_in_any_width(text, std::bind_front(&TimeReader::read, &*time_));
    };
    const auto read_exact = [&](Text text) {
      return read_in_any_width(text, std::bind_front(&NumberReader::read_exact, &*number_));
    };
    switch (type_.kind()) {
      case Kind::Int:
        return use([](Text text, int64_t& value) { return NumberReader::read_int_quickly(text, value); },
                   [&](Text text) { return Reading<int64_t>(read_exact(text)); });
      case Kind::Decimal:
        return use(
            [&number = *number_](Text text, Int128& units) {
              return number.read_decimal_quickly(text, units) || number.read_grouped_quickly(text, units);
            },
            read_exact);
      case Kind::Float:
        return use(
            [&](Text text, double& value) { return number_->read_float_quickly(text, value); },
            [&](Text text) { return read_in_any_width(text, std::bind_front(&NumberReader::read_float, &*number_)); });
      case Kind::Date:
        if (time_->has_date_layout())
          return use([&time = *time_](Text text, int64_t& days) { return time.read_date_quickly(text, days); },
                     read_time);
        [[fallthrough]];
      case Kind::Time:
      case Kind::DateTime:
      case Kind::Timestamp:
        return use([&](Text text, int64_t& value) { return time_->read_quickly(text, value); }, read_time);
      case Kind::Duration:
        return use(never_quickly, read_duration);
      case Kind::Bytes:
      case Kind::Json:
        return use(never_quickly, [&](Text text) {
          return type_.is(Kind::Json) ? read_into(arena, text, compact_json, "is not JSON")
                                      : read_into(arena, text, parse_base64, "is not Base64");
        });
      default:
        return use([](Text text, uint8_t& value) { return read_bool_quickly(text, value); }, read_bool);
    }
  }

  /// The slot of a null cell is empty, which no quick way takes, so that the loop need not look at nulls.
  template <class Quickly, class Carefully>
  [[gnu::noinline]] const Column& read_all(const Column& cells, Arena& arena, Faults& faults, Quickly quickly,
                                           Carefully carefully) const {
    using T = typename decltype(carefully(Text()))::value_type;
    const uint32_t size = cells.size;
    const Text* texts = cells.texts();
    T* values = arena.allocate<T>(size);
    uint8_t* nulls = nullptr;
    const auto read_row = [&](uint32_t row) __attribute__((always_inline)) {
      T value;
      if (quickly(texts[row], value)) [[likely]] {
        values[row] = value;
        return;
      }
      const Text text = texts[row].empty() ? texts[row] : trim(texts[row]);
      if (cells.is_null(row) || (text.empty() && blank_is_null_)) {
        if (type_.required()) report_missing(row, faults);
      } else if (read_untidy(text, row, faults, quickly, carefully, values[row])) {
        return;
      }
      if (!nulls) nulls = arena.zeros<uint8_t>(size);
      nulls[row] = 1;
      values[row] = null_value<T>();
    };
    if (!cells.nulls || type_.required()) {
      for (uint32_t row = 0; row < size; ++row) read_row(row);
    } else {
      // Nulls cannot be predicted, so the other rows are listed first, with no branch.
      nulls = static_cast<uint8_t*>(std::memcpy(arena.allocate<uint8_t>(size), cells.nulls, size));
      std::fill_n(values, size, null_value<T>());
      auto* present = arena.allocate<uint32_t>(size + 1);
      size_t count = 0;
      for (uint32_t row = 0; row < size; ++row) {
        present[count] = row;
        count += !nulls[row];
      }
      for (const uint32_t row : std::span(present, count)) read_row(row);
    }
    return make_column(arena, size, values, nulls);
  }

  [[gnu::noinline]] bool read_untidy(Text text, uint32_t row, Faults& faults, auto quickly, auto carefully,
                                     auto& value) const {
    if (quickly(text, value)) return true;
    const auto reading = carefully(text);
    if (reading)
      value = *reading;
    else
      report(row, text, reading.error(), faults);
    return reading.has_value();
  }

  bool spells_null(Text cell) const {
    if (nulls_.empty()) return false;
    return std::ranges::find(nulls_, type_.is(Kind::Text) ? cell : trim(cell)) != nulls_.end();
  }

  const Column& mark_nulls(const Column& cells, Arena& arena) const {
    Text* texts = arena.allocate<Text>(cells.size);
    uint8_t* nulls = arena.allocate<uint8_t>(cells.size);
    for (size_t row = 0; row < cells.size; ++row) {
      nulls[row] = cells.is_null(row) || spells_null(cells.texts()[row]);
      texts[row] = nulls[row] ? empty_text : cells.texts()[row];
    }
    return make_column(arena, cells.size, texts, nulls);
  }

  [[gnu::cold]] void report(uint32_t row, Text text, const Misread& misread, Faults& faults) const {
    faults.push_back({row, misread.code, quote_value(text) + " " + misread.reason, field_});
  }

  [[gnu::cold]] void report_missing(uint32_t row, Faults& faults) const {
    faults.push_back({row, codes::missing_value, "a value is required, but there is none", field_});
  }

  Type type_;
  std::string field_;
  bool blank_is_null_;
  TextList nulls_;
  std::optional<NumberReader> number_;
  std::optional<TimeReader> time_;
};

ValueReader::ValueReader(const Type& type, std::string field, const Options& source, Dialect dialect)
    : compiled_(std::make_shared<const Compiled>(type, std::move(field), source, dialect)) {}

const Column& ValueReader::read(const Column& cells, Arena& arena, Faults& faults) const {
  return compiled_->read(cells, arena, faults);
}

bool ValueReader::is_identity() const { return compiled_->is_identity(); }
bool ValueReader::accepts(std::string_view cell) const { return compiled_->accepts(cell); }

}  // namespace tenon
