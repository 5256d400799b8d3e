#include "engine/steps/extract_parts.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/codes.h"
#include "engine/eval/batch.h"
#include "engine/steps/saved_step.h"
#include "engine/store/sized_bytes.h"
#include "values/sort_key.h"

namespace tenon::engine {
namespace {

using Equality = plan::Extract::Equality;

/// Stands for a share with no equalities, since an empty share holds a null.
constexpr std::string_view no_values{empty_text_bytes, 1};

std::string_view take_sized(const char*& next) {
  const std::string_view bytes = load_sized(next);
  next = bytes.end();
  return bytes;
}

}  // namespace

ExtractParts::ExtractParts(const plan::Extract& extract, Context& context) : extract_(extract), context_(context) {
  for (const plan::Extract::Part& part : extract.parts)
    codecs_.emplace_back(std::vector<plan::Needed>{{part.value.type, Usage::whole()}});
}

const std::string_view* ExtractParts::key_share(size_t part, size_t earlier, plan::Expr Equality::*side, Frame& frame,
                                                Faults& faults) const {
  std::vector<KeyPart> values;
  for (const Equality& equality : extract_.parts[part].equalities) {
    if (equality.part == earlier) values.push_back({&evaluate(equality.*side, frame, context_, faults)});
  }
  const std::string_view* keys = sort_keys(frame.arena(), values, frame.size());
  std::string_view* shares = frame.arena().allocate<std::string_view>(frame.size());
  for (size_t row = 0; row < frame.size(); ++row) {
    const bool has_null = std::ranges::any_of(values, [&](KeyPart value) { return value.column->is_null(row); });
    shares[row] = has_null ? empty_text : values.empty() ? no_values : keys[row];
  }
  return shares;
}

std::span<const Played> ExtractParts::play(size_t part, Frame& all, Faults& all_faults) const {
  const plan::Extract::Part& plan = extract_.parts[part];
  Arena& arena = all.arena();
  const Column& values = evaluate(plan.value, all, context_, all_faults);
  RowNumbers rows = values.nulls ? rows_where_not(arena, values.nulls, all.size()) : all_rows(arena, all.size());
  all.bind(plan.slot, &values);
  Faults faults;
  const auto hand_on_faults = [&] {
    for (Fault& fault : std::exchange(faults, {})) {
      fault.row = rows[fault.row];
      all_faults.push_back(std::move(fault));
    }
  };
  if (plan.condition) {
    const uint8_t* holds = truth(evaluate(*plan.condition, all.select(rows), context_, faults));
    hand_on_faults();
    const RowNumbers kept = rows_where(arena, holds, rows.size());
    const std::span chosen(arena.allocate<uint32_t>(kept.size()), kept.size());
    std::ranges::transform(kept, chosen.begin(), [&](uint32_t place) { return rows[place]; });
    rows = chosen;
  }

  Frame& frame = all.select(rows);
  const Column& times = evaluate(plan.time, frame, context_, faults);
  std::vector<const std::string_view*> own;
  for (size_t earlier = 0; earlier < part; ++earlier)
    own.push_back(key_share(part, earlier, &Equality::own, frame, faults));
  const Column* const value[] = {frame.find(plan.slot)};
  std::vector<const std::string_view*> kept{codecs_[part].pack(arena, value, rows.size()).data()};
  for (size_t later = part + 1; later < extract_.parts.size(); ++later) {
    kept.push_back(key_share(later, part, &Equality::earlier, frame, faults));
  }

  const std::span played(arena.allocate<Played>(rows.size()), rows.size());
  for (uint32_t i = 0; i < rows.size(); ++i) {
    if (times.is_null(i)) {
      faults.push_back({i,
                        codes::missing_value,
                        fmt::format("the time of `{}` is null", plan.name),
                        {},
                        describe_place(plan.time.at)});
    }
    size_t most = 1;
    for (const auto* shares : {&own, &kept}) {
      for (const std::string_view* share : *shares) most += size_prefix + share[i].size();
    }
    char* const start = arena.reserve(most);
    char* out = store(start, static_cast<uint8_t>(part));
    for (const std::string_view* share : own) out = copy_padded(out, share[i]);
    const bool has_key = part > 0 && std::ranges::none_of(own, [&](const auto* share) { return share[i].empty(); });
    char* const middle = out;
    for (const std::string_view* share : kept) out = store_sized(out, share[i]);
    arena.keep(out);
    played[i] = {rows[i], times.ints()[i], {start, has_key ? middle : start}, {middle, out}};
  }
  hand_on_faults();
  return played;
}

void ExtractParts::next_key(std::string_view kept, size_t parts, std::string& key) const {
  key.assign(1, static_cast<char>(parts));
  const char* next = kept.data();
  for (size_t part = 0; part < parts; ++part) {
    for (size_t share_for = part; share_for < extract_.parts.size(); ++share_for) {
      const std::string_view share = take_sized(next);
      if (share_for != parts) continue;
      if (share.empty()) return key.clear();
      key += share;
    }
  }
}

void ExtractParts::bind(std::span<const char* const> matches, Frame& frame) const {
  Arena& arena = frame.arena();
  std::vector<const char*> next(matches.begin(), matches.end());
  for (const char*& at : next) ++at;
  for (size_t part = 0; part < extract_.parts.size(); ++part) {
    const char** values = arena.allocate<const char*>(matches.size());
    uint32_t* places = arena.allocate<uint32_t>(matches.size());
    uint32_t count = 0;
    for (size_t row = 0; row < matches.size(); ++row) {
      const bool has_part = part < load<uint8_t>(matches[row]);
      places[row] = has_part ? count : no_row;
      if (!has_part) continue;
      values[count++] = take_sized(next[row]).data();
      for (size_t later = part + 1; later < extract_.parts.size(); ++later) take_sized(next[row]);
    }
    const Column& column = *codecs_[part].unpack(arena, {values, count})[0];
    frame.bind(extract_.parts[part].slot,
               count == matches.size() ? &column : &gather_or_null(arena, column, {places, matches.size()}));
  }
}

std::string ExtractParts::signature() const {
  std::string signature;
  for (const plan::Extract::Part& part : extract_.parts) {
    signature += part.name + ':' + part.value.type.to_string();
    for (const Equality& equality : part.equalities) {
      signature += equality.earlier.type.to_string() + signature_of(equality.earlier.at);
    }
  }
  return signature;
}

}  // namespace tenon::engine
