#include "formats/json/decoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "values/digits.h"
#include "values/json_text.h"

namespace tenon::formats::json {
namespace {

using Form = Place::Form;

std::string decimal_mark(const Type& type, const Options& source) {
  const auto option = [&](std::string_view name) {
    return type.options().has(name) ? type.options().text(name) : source.text(name);
  };
  return option("decimal").value_or(option("thousands") == "." ? "," : ".");
}

std::string describe_found(std::string_view json) {
  if (json[0] == '{') return "an object";
  if (json[0] == '[') return "an array";
  return json[0] == '"' ? "the string " + quote_value(json.substr(1, json.size() - 2))
                        : std::string(json.substr(0, 60));
}

std::string describe_expected(const Place& place) {
  if (place.form == Form::List) return "an array";
  if (place.form == Form::Record || place.form == Form::Keyed) return "an object";
  return fmt::format("a value of type {}", place.cells->type().to_string());
}

}  // namespace

Place& Decoder::prepare(Cells& cells, int depth) {
  Place& place = places_.emplace_back(Place{.depth = depth, .cells = &cells});
  const Type& type = cells.type();
  if (type.is(Kind::Record)) place.form = Form::Record;
  if (type.is(Kind::Json)) place.form = Form::Json;
  if (type.is(Kind::Bytes)) place.form = Form::Bytes;
  if (type.is_number() && (place.decimal_mark = decimal_mark(type, source_)) != ".") place.form = Form::Marked;
  if (type.is(Kind::List)) {
    place.form = type.is_keyed() ? Form::Keyed : Form::List;
    place.item = &prepare(type.is_keyed() ? cells.item().fields()[1] : cells.item(), depth + 1);
  }
  return place;
}

void Decoder::prepare_keys(Place& record) {
  const std::span<Cells> fields = record.cells->fields();
  record.keys = std::make_unique<KeyTable>(std::ranges::count(fields, 0U, &Cells::levels_above));
  for (Cells& field : fields) {
    if (!field.levels_above()) record.keys->declare(field.name(), prepare(field, record.depth + 1));
  }
}

[[gnu::always_inline]] inline const char* Decoder::read_value(Place& place, const char* at, Slot slot) {
  if (place.form == Form::Value) {
    if (bool escaped = false; *at == '"') {
      const char* end = scanner_.skip_string(at, escaped);
      if (!end) return nullptr;
      if (escaped) [[unlikely]]
        set_unescaped(*place.cells, slot, {at + 1, end - 1});
      else
        place.cells->set_text(slot, {at + 1, end - 1});
      return end;
    }
    if (is_digit(*at) || *at == '-') {
      const char* end = scanner_.skip_number(at);
      if (end) place.cells->set_text(slot, {at, end});
      return end;
    }
  } else if (place.form == Form::Record && *at == '{') {
    return read_record(place, at + 1, slot);
  } else if (place.form == Form::List && *at == '[') {
    return read_list(place, at + 1, slot);
  }
  return read_other(place, at, slot);
}

const char* Decoder::read(Place& place, const char* at, Slot slot, int depth) {
  row_depth_ = depth;
  misfit_.reset();
  return read_value(place, at, slot);
}

const char* Decoder::read_other(Place& place, const char* at, Slot slot) {
  if (const char* start = scanner_.skip_space(at); start != at) return read_value(place, start, slot);
  if (place.form == Form::Keyed && *at == '{') return read_keyed(place, at + 1, slot);
  const char* end =
      *at > '9' && (*at | 0x20) != '{' ? scanner_.skip_word(at) : scanner_.skip_value(at, row_depth_ + place.depth);
  if (!end) return nullptr;
  Cells& cells = *place.cells;
  const std::string_view json(at, end);
  const bool nested = (*at | 0x20) == '{';
  if (*at == 'n') {
    cells.set_null(slot);
  } else if (place.form == Form::Json) {
    const bool compact = nested && cells.used();
    cells.set_text(slot, compact ? arena_->keep(compact_valid_json(arena_->reserve(json.size()), json)) : json);
  } else if (*at == '"' && !cells.type().is_nested()) {
    set_unescaped(cells, slot, {at + 1, end - 1});
  } else if (place.form == Form::Marked && !nested) {
    std::string marked(json);
    if (const size_t point = marked.find('.'); point != std::string::npos) marked.replace(point, 1, place.decimal_mark);
    cells.set_text(slot, arena_->copy(marked));
  } else if (place.form == Form::Value && !nested) {
    cells.set_text(slot, json);
  } else {
    cells.set_null(slot);
    note(codes::invalid_value, fmt::format("expected {}, but found {}", describe_expected(place), describe_found(json)),
         cells);
  }
  return end;
}

const char* Decoder::read_record(Place& place, const char* at, Slot slot) {
  if (!place.keys) [[unlikely]]
    prepare_keys(place);
  place.cells->open_record(slot);
  Key* const start = &place.keys->start();
  for (Key* previous = start;; ++at) {
    Key* key = previous->next;
    if (const size_t matched = key->match(at)) [[likely]] {
      at += matched;
    } else {
      if (previous == start && *scanner_.skip_space(at) == '}') return scanner_.skip_space(at) + 1;
      if (!(at = read_key(*place.keys, at, key))) return nullptr;
      previous->next = key;
    }
    previous = key;
    if (key->place && !key->place->cells->is_given(slot)) {
      at = read_value(*key->place, at, slot);
    } else {
      if (key->place) [[unlikely]]
        note(codes::repeated_value, "the key occurs twice in one object", *key->place->cells);
      at = is_digit(*at) ? scanner_.skip_number(at) : scanner_.skip_value(at, row_depth_ + place.depth + 1);
    }
    if (!at) return nullptr;
    if (*at == ',' || *(at = scanner_.skip_space(at)) == ',') continue;
    return *at == '}' ? at + 1 : scanner_.fail(at, "`,` or `}`");
  }
}

const char* Decoder::read_key(KeyTable& keys, const char* at, Key*& key) {
  std::string_view name;
  bool escaped = false;
  const char* end = scanner_.skip_key(at, name, escaped);
  if (!end) return nullptr;
  end = scanner_.skip_space(end);
  const std::optional<std::string_view> plain = escaped ? unescape(name) : name;
  key = plain ? &keys.find(*plain) : &keys.other();
  key->remember({at, end});
  return end;
}

const char* Decoder::read_list(Place& place, const char* at, Slot slot) {
  place.cells->open_list(slot);
  if (*(at = scanner_.skip_space(at)) == ']') return at + 1;
  for (;; at = scanner_.skip_space(at + 1)) {
    if (!(at = read_value(*place.item, at, place.cells->add_item(slot)))) return nullptr;
    if (*(at = scanner_.skip_space(at)) != ',') return *at == ']' ? at + 1 : scanner_.fail(at, "`,` or `]`");
  }
}

const char* Decoder::read_keyed(Place& place, const char* at, Slot slot) {
  place.cells->open_list(slot);
  Cells& entries = place.cells->item();
  if (*(at = scanner_.skip_space(at)) == '}') return at + 1;
  for (;; ++at) {
    std::string_view name;
    bool escaped = false;
    if (!(at = scanner_.skip_key(at, name, escaped))) return nullptr;
    const Slot entry = place.cells->add_item(slot);
    entries.open_record(entry);
    if (escaped)
      set_unescaped(entries.fields()[0], entry, name);
    else
      entries.fields()[0].set_text(entry, name);
    if (!(at = read_value(*place.item, scanner_.skip_space(at), entry))) return nullptr;
    if (*(at = scanner_.skip_space(at)) != ',') return *at == '}' ? at + 1 : scanner_.fail(at, "`,` or `}`");
  }
}

std::optional<std::string_view> Decoder::unescape(std::string_view escaped) {
  char* end = unescape_json(arena_->reserve(escaped.size()), escaped);
  return end ? std::optional(arena_->keep(end)) : std::nullopt;
}

void Decoder::set_unescaped(Cells& cells, Slot slot, std::string_view escaped) {
  if (const std::optional<std::string_view> text = unescape(escaped)) return cells.set_text(slot, *text);
  cells.set_null(slot);
  note(codes::invalid_value, quote_value(escaped) + " holds half of a surrogate pair, which is no character", cells);
}

void Decoder::note(Code code, std::string message, const Cells& cells) {
  if (!misfit_) misfit_ = Fault{0, code, std::move(message), cells.path()};
}

}  // namespace tenon::formats::json
