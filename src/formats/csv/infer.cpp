#include <algorithm>
#include <map>

#include "formats/csv/csv.h"
#include "formats/csv/table_start.h"
#include "formats/csv/top_rows.h"
#include "formats/header.h"
#include "formats/type_guess.h"
#include "values/value_reader.h"

namespace tenon::formats::csv {
namespace {

constexpr size_t sampled_rows = 100;

/// The rows at the top of a file, under one separator.
struct Sample {
  std::vector<TopRow> rows;
  std::vector<int64_t> lines;
  int64_t next_line = 0;

  /// The commonest number of cells among the rows that are not blank, and the share of them that have it.
  std::pair<size_t, double> usual_width() const {
    std::map<size_t, size_t> counts;
    size_t total = 0;
    for (const TopRow& row : rows) {
      if (row.used_width() == 0) continue;
      ++counts[row.is_well_formed ? row.cells.size() : 0];
      ++total;
    }
    std::pair<size_t, double> usual;
    for (const auto& [width, count] : counts)
      if (const double share = double(count) / double(total); share >= usual.second) usual = {width, share};
    return usual;
  }
};

std::vector<Sample> take_samples(const Spec& spec, const OpenInput& open) {
  BlockCutter cutter({spec}, decoded_input(spec, open()));
  TopRows top(spec, cutter);
  std::vector<Sample> samples(top.separators().size());
  for (size_t line = 0; line < sampled_rows && !top.at_end(); ++line, top.skip_lines(1)) {
    for (size_t index = 0; index < samples.size(); ++index) {
      Sample& sample = samples[index];
      if (cutter.line() < sample.next_line) continue;
      const TopRow& row = sample.rows.emplace_back(top.peek(top.separators()[index]));
      sample.lines.push_back(cutter.line());
      sample.next_line = cutter.line() + std::ranges::count(cutter.ahead().substr(0, row.size), '\n');
    }
  }
  return samples;
}

bool has_typed_cell(const TopRow& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    ValueGuess guess;
    guess.see_text(cell);
    return !guess.type().is(Kind::Text);
  });
}

size_t filled_cells(const TopRow& row) { return row.cells.size() - std::ranges::count(row.cells, ""); }

/// The header's row, if a title stands above it.
std::optional<size_t> header_under_title(const Sample& sample, size_t width) {
  const std::vector<TopRow>& rows = sample.rows;
  size_t used_width = 0;
  for (const TopRow& row : rows)
    if (row.cells.size() == width) used_width = std::max(used_width, row.used_width());
  const auto is_wide = [&](const TopRow& row) {
    return row.cells.size() == width && filled_cells(row) > std::max<size_t>(used_width / 2, 1);
  };
  const auto header = std::ranges::find_if(rows, is_wide);
  const auto title = std::ranges::find_if(rows, filled_cells);
  if (header == rows.end() || header == title || has_typed_cell(*header) || title->used_width() >= used_width)
    return std::nullopt;
  const std::span above(rows.begin(), header), below(header + 1, rows.end());
  const TitleSigns signs{.has_gap_above = filled_cells(above.back()) == 0,
                         .first_row_is_one_cell = title->cells.size() == width && filled_cells(*title) == 1,
                         .has_values_below = std::ranges::any_of(below, has_typed_cell),
                         .filled_cells = filled_cells(*header),
                         .rows_above = size_t(std::ranges::count_if(above, filled_cells)),
                         .rows_below = size_t(std::ranges::count_if(below, filled_cells)),
                         .wide_rows_below = size_t(std::ranges::count_if(below, is_wide))};
  return shows_title(signs) ? std::optional(above.size()) : std::nullopt;
}

/// Sets `skip:` and `separator:` if the header stands under a title.
void pass_over_title(Spec& spec, const OpenInput& open) {
  const std::vector<Sample> samples = take_samples(spec, open);
  const Sample* best = nullptr;
  for (const Sample& sample : samples) {
    const auto [width, share] = sample.usual_width();
    if (width > 1 && (!best || share > best->usual_width().second)) best = &sample;
  }
  const auto header = best ? header_under_title(*best, best->usual_width().first) : std::nullopt;
  if (!header) return;
  spec.options.set("skip", best->lines[*header] - 1);
  spec.options.set("separator", std::string(1, best->rows[*header].separator));
}

/// In a file separated by `;`, `1.234` may be over a thousand, so it stays text.
class ColumnGuess {
 public:
  explicit ColumnGuess(bool semicolons) : semicolons_(semicolons) {}

  void see(std::string_view cell) {
    static const ValueReader number(Kind::Float, {}, {}, {.semicolons = true});
    if (semicolons_ && cell.size() > 4 && cell[cell.size() - 4] == '.' && !number.accepts(cell))
      guess_.see_string(cell);
    else
      guess_.see_text(cell);
  }
  Type type() const { return guess_.type(); }

 private:
  bool semicolons_;
  ValueGuess guess_;
};

/// A bad record says nothing about types, and a run will report it.
void see_all_rows(Reader& reader, std::vector<ColumnGuess>& guesses) {
  Arena arena;
  for (const auto blocks = reader.make_block_reader(); blocks->fetch(); arena.reset()) {
    const Decoded decoded = blocks->decode(arena);
    if (decoded.failure) std::rethrow_exception(decoded.failure);
    auto* is_bad = arena.zeros<uint8_t>(decoded.rows->size);
    for (const Fault& fault : decoded.faults) is_bad[fault.row] = 1;
    for (size_t field = 0; field < guesses.size(); ++field) {
      const Column& cells = decoded.rows->field(field);
      for (size_t row = 0; row < cells.size; ++row)
        if (!is_bad[row] && !cells.is_null(row)) guesses[field].see(cells.texts()[row]);
    }
  }
}

}  // namespace

Inferred infer(const Spec& spec, const OpenInput& open) {
  ReadSpec read{spec};
  if (spec.options.flag("header").value_or(true) && !spec.options.has("skip")) pass_over_title(read, open);
  read.row = csv_format().row_type(read, Direction::Read, open);
  BlockCutter cutter(read, decoded_input(read, open()));
  const char separator = find_table_start(read, cutter).delimiters.separator;

  std::vector<Field> fields = read.row.fields();
  std::vector guesses(fields.size(), ColumnGuess(separator == ';'));
  see_all_rows(*csv_format().open_reader(read, open()), guesses);
  for (size_t field = 0; field < fields.size(); ++field) fields[field].type = guesses[field].type();
  // With a shape, a run finds the header and the separator by itself.
  return {spec.options, Type::record(std::move(fields))};
}

}  // namespace tenon::formats::csv
