#include "sql/layers.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>

#include "sql/refusal.h"
#include "sql/rules.h"

namespace tenon::sql {
namespace {

constexpr size_t longest_name = 40;
constexpr size_t heaviest_column = 4000;
constexpr size_t line_width = 100;

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char byte : name) {
    const auto code = static_cast<uint8_t>(byte);
    plain += std::isalnum(code) ? static_cast<char>(std::tolower(code)) : '_';
  }
  return plain;
}

}  // namespace

void Layers::reserve(std::string_view name) { reserved_.insert(plain_name(name)); }

std::string Layers::fresh_name(std::string_view hint) {
  std::string stem = plain_name(hint.substr(0, longest_name));
  if (stem.empty() || !std::isalpha(static_cast<uint8_t>(stem[0]))) stem = fmt::format("v{}", stem);
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}_{}", stem, number);
    if (!reserved_.contains(name) && weights_.emplace(name, name.size()).second) return name;
  }
}

size_t Layers::add(Layer layer, std::string_view hint) {
  if (layers_.size() == dialect_.most_layers) {
    throw Refusal{fmt::format("it takes more than the {} subqueries that {} allows", layers_.size(), dialect_.title)};
  }
  // The prefix keeps it from hiding a table.
  layer.name = fresh_name(fmt::format("tenon_{}", hint));
  layers_.push_back(std::move(layer));
  return layers_.size() - 1;
}

std::string Layers::add_column(size_t& layer, const std::string& sql, std::string_view hint, bool varies) {
  const std::vector<Layer::Column>& own = layers_[layer].columns;
  if (const auto same = std::ranges::find(own, sql, &Layer::Column::sql); same != own.end() && !varies) {
    return same->name;
  }
  bool needs_layer = !layers_[layer].is_open;
  size_t weight = sql.size();
  for_each_word(sql, [&](std::string_view word) {
    needs_layer |= std::ranges::count(own, word, &Layer::Column::name) > 0;
    if (const auto known = weights_.find(word); known != weights_.end()) weight += known->second;
  });
  if (needs_layer) layer = add({.clauses = {"FROM " + layers_[layer].name}}, "let");
  const std::string name = fresh_name(hint);
  layers_[layer].columns.push_back({sql, name});
  // Merged, a chain of columns that each read the last twice would double with every link.
  layers_[layer].is_fenced |= varies || weight > heaviest_column;
  if (weight <= heaviest_column) weights_[name] = weight;
  return name;
}

std::string Layers::print(const std::string& select) const {
  std::set<std::string_view> read;
  const auto note = [&](std::string_view sql) {
    for_each_word(sql, [&](std::string_view word) { read.insert(word); });
  };
  note(select);
  std::vector<std::string> parts;
  for (const Layer& layer : layers_ | std::views::reverse) {
    if (!read.contains(layer.name)) continue;
    std::vector<std::string> items;
    if (layer.passes_all) items.emplace_back("*");
    // The branches of a union line up by position, so each keeps all its columns.
    const bool is_union = std::ranges::count(layer.clauses, "UNION ALL") > 0;
    for (const Layer::Column& column : layer.columns) {
      if (!is_union && !read.contains(column.name) && (!items.empty() || &column != &layer.columns.back())) continue;
      items.push_back(column.sql == column.name ? column.name : fmt::format("{} AS {}", column.sql, column.name));
      note(column.sql);
    }
    std::string body = fmt::format("  SELECT {}", fmt::join(items, ", "));
    if (body.size() > line_width) body = fmt::format("  SELECT\n    {}", fmt::join(items, ",\n    "));
    for (const std::string& clause : layer.clauses) {
      body += "\n  " + clause;
      note(clause);
    }
    if (const std::string fence = layer.is_fenced ? expand(dialect_, "@fence", {}) : ""; !fence.empty()) {
      body += "\n  " + fence;
    }
    parts.push_back(fmt::format("{} AS (\n{}\n)", layer.name, body));
  }
  std::ranges::reverse(parts);
  return fmt::format("WITH {}\n{}", fmt::join(parts, ", "), select);
}

}  // namespace tenon::sql
