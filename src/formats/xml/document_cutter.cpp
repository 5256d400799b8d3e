#include "formats/xml/document_cutter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/codes.h"
#include "base/suggest.h"
#include "formats/xml/boundaries.h"
#include "formats/xml/prolog.h"
#include "formats/xml/scanner.h"

namespace tenon::formats::xml {
namespace {

constexpr size_t most_other_names = 12;

Name name_in(std::string_view tag) {
  const std::string_view rest = tag.substr(1);
  const std::string_view qualified =
      rest.substr(0, simd::find_first(rest, [](simd::Chunk c) { return (c <= ' ') | (c == '>') | (c == '/'); }));
  const size_t colon = simd::find_first(qualified, [](simd::Chunk c) { return c == ':'; });
  return {qualified, colon == qualified.size() ? qualified : qualified.substr(colon + 1)};
}

/// The namespace that a start tag gives to a prefix, if it does.
std::optional<std::string> declared_uri(std::string_view tag, std::string_view prefix) {
  if (!tag.contains("xmlns")) return {};
  const std::string wanted = prefix.empty() ? "xmlns" : fmt::format("xmlns:{}", prefix);
  for (size_t at = 0;;) {
    const size_t open = tag.find_first_of("\"'", at);
    const size_t close = open == std::string_view::npos ? open : tag.find(tag[open], open + 1);
    if (close == std::string_view::npos) return {};
    std::string_view name = tag.substr(at, open - at);
    name = name.substr(0, name.find_last_not_of("= \t\r\n") + 1);
    if (name.substr(name.find_last_of(" \t\r\n") + 1) == wanted)
      return attribute_value(tag.substr(open, close + 1 - open));
    at = close + 1;
  }
}

}  // namespace

DocumentCutter::DocumentCutter(const ReadSpec& spec, std::unique_ptr<io::Input> input)
    : cutter_(cutter_after_prolog(spec, std::move(input))),
      each_(spec.options.text("each").value_or("")),
      wants_rows_(!spec.row.is(Kind::Invalid)),
      path_(row_path(spec.options)),
      value_names_(path_.size()) {
  if (!spec.row.is(Kind::Record)) return;
  for (const Field& field : spec.row.fields()) {
    std::string_view name = field.name;
    const size_t levels = take_levels_above(name);
    if (levels > 0 && levels < path_.size() && !name.starts_with('@'))
      value_names_[path_.size() - 1 - levels].push_back(NameTest(name, spec.options).local);
  }
}

bool DocumentCutter::fetch(DocumentBlock& block) {
  if (done_) return false;
  block.context.clear();
  for (const OpenElement& element : place_.open) {
    block.context.append(element.tag);
    block.context.append(element.values);
  }
  block.levels_with_rows = place_.levels_with_rows;
  block.failure.reset();
  const auto cut = [&](std::string_view text, bool at_end) -> BlockCutter::Cut {
    // Every block reads its context again, so a long one must come with as much text.
    constexpr size_t cheap_context = 4096;
    if (!at_end && block.context.size() > std::max(text.size(), cheap_context)) return {};
    Place place = place_;
    const size_t size = find_cut(text, place);
    if (size == 0 && !at_end) return {};
    place_ = std::move(place);
    return {at_end ? text.size() : size};
  };
  try {
    if (!cutter_.fetch(block, cut)) {
      block.first_line = cutter_.line();
      block.last = true;
    }
    if (block.last) block.failure = missing_path();
  } catch (const Failure& failure) {
    // A lost end tag looks like an endless record, so the text that was read gets the first word.
    block.first_line = cutter_.line();
    block.last = false;
    block.failure = failure;
  }
  done_ = block.last || block.failure;
  return true;
}

size_t DocumentCutter::find_cut(std::string_view text, Place& place) const {
  size_t cut = 0;
  bool others_may_fit = true;
  for (size_t at = 0; place.open.size() <= most_depth; cut = at) {
    at += simd::find_first(text.substr(at), [](simd::Chunk c) { return c == '<'; });
    const std::string_view rest = text.substr(at);
    const std::string_view token = rest.substr(0, token_size(rest));
    if (token.empty()) break;
    size_t size = token.size();
    if (token[1] == '/') {
      // The root's end stays with all that follows it.
      if (place.open.size() <= 1) break;
      place.open.pop_back();
      place.levels_on_path = std::min(place.levels_on_path, place.open.size());
      place.levels_with_rows = std::min(place.levels_with_rows, place.open.size());
    } else if (token[1] != '!' && token[1] != '?') {
      const Role role = role_of(token, place);
      const bool is_empty = token[size - 2] == '/';
      if (place.open.empty() && (is_empty || role == Role::Row)) break;
      size_t whole = is_empty ? size : 0;
      if (!whole && role != Role::Ancestor && !place.open.empty() && (role != Role::Other || others_may_fit))
        whole = element_size(rest);
      if (whole) {
        if (role == Role::Row) place.levels_with_rows = place.open.size();
        if (role == Role::Value) place.open.back().values += rest.substr(0, whole);
        size = whole;
      } else if (role == Role::Row || role == Role::Value) {
        break;
      } else {
        others_may_fit &= role == Role::Ancestor || place.open.empty();
        place.levels_on_path += role == Role::Ancestor;
        place.open.emplace_back(std::string(token));
      }
    }
    at += size;
  }
  return cut;
}

DocumentCutter::Role DocumentCutter::role_of(std::string_view tag, Place& place) const {
  const size_t level = place.open.size();
  if (!wants_rows_ || level > place.levels_on_path) return Role::Other;
  Name name = name_in(tag);
  bool on_path = path_.empty() || name.local == path_[level].local;
  if (on_path && !path_.empty() && !path_[level].prefix.empty()) {
    std::optional<std::string> uri = declared_uri(tag, name.prefix());
    for (size_t outer = level; !uri && outer > 0; --outer) uri = declared_uri(place.open[outer - 1].tag, name.prefix());
    if (uri) name.uri = *uri;
    on_path = path_[level].matches_namespace(name);
  }
  if (on_path && level + 1 >= path_.size()) {
    place.has_rows = true;
    return Role::Row;
  }
  if (on_path) {
    if (level == place.most_levels_on_path) place.other_names.clear();
    place.most_levels_on_path = std::max(place.most_levels_on_path, level + 1);
    return Role::Ancestor;
  }
  const auto holds = [](const auto& names, std::string_view one) {
    return std::ranges::find(names, one) != names.end();
  };
  if (!place.has_rows && level == place.most_levels_on_path && place.other_names.size() < most_other_names &&
      !holds(place.other_names, name.qualified))
    place.other_names.emplace_back(name.qualified);
  return level > 0 && holds(value_names_[level - 1], name.local) ? Role::Value : Role::Other;
}

std::optional<Failure> DocumentCutter::missing_path() const {
  const size_t level = place_.most_levels_on_path;
  const std::vector<std::string>& others = place_.other_names;
  if (!wants_rows_ || place_.has_rows || path_.empty() || (level + 1 == path_.size() && others.empty())) return {};
  std::string found = level == 0 ? "the root element is " : fmt::format("<{}> holds ", path_[level - 1].qualified());
  found += others.empty() ? "no element" : fmt::format("<{}>", fmt::join(others, ">, <"));
  Failure failure(codes::not_in_file, fmt::format("`each: {}` never occurs: {}", quote_value(each_), found),
                  cutter_.file());
  failure.hint = level == 0 && others.size() == 1 && path_.size() == 1
                     ? fmt::format("`each:` starts with the root element, as in `{}/{}`", others[0], each_)
                     : did_you_mean(path_[level].qualified(), others);
  if (failure.hint.empty() && level == 0) failure.hint = "`each:` starts with the root element";
  return failure;
}

}  // namespace tenon::formats::xml
