#include <algorithm>

#include "functions/catalog.h"
#include "functions/spelling.h"
#include "simd/short_text.h"
#include "values/gather.h"

namespace tenon::functions {
namespace {

/// The arguments end to end. The slot of a null is empty, so it adds nothing.
template <size_t Extent>
const Column& join_texts(Call& call, std::span<const Text* const, Extent> parts, const uint8_t* nulls) {
  Row row(call, nulls);
  Arena& arena = call.arena;
  Text* results = arena.allocate<Text>(call.rows);
  for (size_t i = 0, rows = call.rows; i < rows; ++i) {
    size_t size = 0;
#pragma GCC unroll 3
    for (const Text* part : parts) size += part[i].size();
    if (size > max_text_bytes || (nulls && nulls[i])) [[unlikely]] {
      row.index = i;
      results[i] = nulls && nulls[i] ? NoValue() : row.too_long();
      continue;
    }
    char* out = arena.reserve(size);
#pragma GCC unroll 3
    for (const Text* part : parts) out = simd::copy(out, part[i]);
    results[i] = arena.keep(out);
  }
  return make_column(arena, call.rows, results, row.nulls());
}

const Column& join_arguments(Call& call, const uint8_t* nulls) {
  const std::span parts(call.arena.allocate<const Text*>(call.arguments.size()), call.arguments.size());
  std::ranges::transform(call.arguments, parts.begin(), &Column::texts);
  if (parts.size() == 2) return join_texts<2>(call, parts.first<2>(), nulls);
  if (parts.size() == 3) return join_texts<3>(call, parts.first<3>(), nulls);
  return join_texts<std::dynamic_extent>(call, parts, nulls);
}

const Column& append_lists(Call& call) {
  const Column& lists = concatenate(call.arena, call.arguments);
  Row row(call);
  Range* ranges = call.arena.zeros<Range>(call.rows);
  uint32_t* order = call.arena.allocate<uint32_t>(lists.size);
  for (size_t place = 0; place < lists.size; ++place) {
    const size_t owner = place / call.arguments.size();
    const bool null = row.nulls() && row.nulls()[owner];
    order[place] = null ? no_row : static_cast<uint32_t>(place % call.arguments.size() * call.rows + owner);
  }
  const FlatItems flat = flatten_items(call.arena, gather_or_null(call.arena, lists, {order, lists.size}));
  for (size_t i = 0, count = call.arguments.size(); i < call.rows; ++i) {
    const uint32_t begin = flat.ranges[i * count].begin;
    ranges[i] = {begin, flat.ranges[(i + 1) * count - 1].end() - begin};
  }
  return make_list(call.arena, call.rows, ranges, *flat.items, row.nulls());
}

Kernel bind_append(Site& site) {
  for (size_t i = 0; i < site.size(); ++i) {
    const Kind kind = site.kind(i);
    if (kind == Kind::Null || kind == Kind::Text || kind == Kind::Bytes || kind == Kind::List) continue;
    site.reject(i, fmt::format("`||` joins text, but this is {}", site.type(i).to_string()),
                kind == Kind::Bool ? "for logic, write `or`" : "convert it with `text(…)`, or use `concat(…)`");
  }
  if (site.unify().is(Kind::Null)) site.widen(0, Kind::Text);
  site.binding.result = site.unify();
  if (site.binding.result.is(Kind::List)) return append_lists;
  return +[](Call& call) -> const Column& { return join_arguments(call, any_null(call)); };
}

Kernel printer_of(const Site& site, size_t argument, const Type& type) {
  if (type.is_nested() || type.is(Kind::Bytes)) {
    site.reject(argument, fmt::format("`{}` cannot make text of {}", site.name(), type.to_string()),
                type.is_nested() ? "use `join(list, separator)` or `to_json(…)`" : "use `text(…)` or `base64(…)`");
  }
  return printing_kernel(type);
}

/// Runs a kernel on the arguments as text.
Kernel on_printed(const Site& site, Kernel kernel) {
  std::vector<Kernel> printers;
  for (size_t i = 0; i < site.size(); ++i) printers.push_back(printer_of(site, i, site.type(i)));
  return [printers, kernel = std::move(kernel)](Call& call) -> const Column& {
    const std::span texts(call.arena.allocate<const Column*>(printers.size()), printers.size());
    for (size_t i = 0; i < texts.size(); ++i) texts[i] = &run_kernel(printers[i], call, {call.arguments[i]});
    Call printed{call.rows, texts, call.arena, call.faults, call.now};
    return kernel(printed);
  };
}

/// `for_each` calls its argument with each text that is not null.
template <class ForEach>
Text join_with(Row& row, Text separator, ForEach for_each) {
  size_t size = 0;
  for_each([&](Text part) { size += part.size() + separator.size(); });
  if (size > max_text_bytes) return row.too_long();
  char* out = row.arena.reserve(size);
  for_each([&](Text part) { out = simd::copy(simd::copy(out, part), separator); });
  return row.arena.keep(size ? out - separator.size() : out);
}

const Column& join_with_first(Call& call) {
  Call separators{call.rows, call.arguments.first(1), call.arena, call.faults};
  return map_rows(separators, [parts = call.arguments.subspan(1)](Row& row, Text separator) {
    return join_with(row, separator, [&](auto take) {
      for (const Column* part : parts) {
        if (!part->is_null(row.index)) take(part->texts()[row.index]);
      }
    });
  });
}

Kernel bind_join(Site& site) {
  return [printer = printer_of(site, 0, site.type(0).item())](Call& call) -> const Column& {
    const FlatItems flat = flatten_items(call.arena, *call.arguments[0]);
    const Column& items = flat.items->size ? run_kernel(printer, call, {flat.items}) : *flat.items;
    Call separators{call.rows, call.arguments.subspan(1), call.arena, call.faults};
    return map_rows(separators, [&](Row& row, Text separator) {
      return join_with(row, separator, [&, list = flat.ranges[row.index]](auto take) {
        for (uint32_t item = list.begin; item < list.end(); ++item) {
          if (!items.is_null(item)) take(items.texts()[item]);
        }
      });
    });
  };
}

}  // namespace

void add_concatenation(Catalog& catalog) {
  catalog.group("Operators");
  catalog.add("||(a: T, ...b: T) -> T", "Text, bytes or lists, end to end. It is null if either side is.",
              {R"("Ada" || " " || "King" == "Ada King")", R"(("a" || null) is null)", "[1] || [2, 3] == [1, 2, 3]"},
              bind_append);
  catalog.group("Text");
  catalog.add("concat(...values: any) -> text", "The values as text, end to end. Nulls are left out.",
              {R"(concat("abcde", 2, null, 22) == "abcde222")"}, [](Site& site) {
                return on_printed(
                    site, +[](Call& call) -> const Column& { return join_arguments(call, nullptr); });
              });
  catalog.add("concat_ws(separator: text, ...values: any) -> text",
              "The values as text, with a separator between them. Nulls are left out, and empty texts are not.",
              {R"(concat_ws(",", "abcde", 2, null, 22) == "abcde,2,22")"},
              [](Site& site) { return on_printed(site, join_with_first); });
  catalog.add(R"(join(list: [any], separator: text = "") -> text)",
              "The items as text, with a separator between them. Null items are left out, and a null list is empty.",
              {R"(join(["a", null, "b"], ", ") == "a, b")", R"(join([], "-") == "")"}, bind_join);
}

}  // namespace tenon::functions
