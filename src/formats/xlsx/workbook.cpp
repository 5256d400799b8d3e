#include "formats/xlsx/workbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/codes.h"
#include "formats/xlsx/item_cutter.h"
#include "formats/xlsx/tag_scanner.h"
#include "simd/short_text.h"
#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t most_string_bytes_in_memory = size_t{8} << 20;
constexpr size_t most_listed_sheets = 40;

/// The quick way through `<si><t>plain text</t></si>`.
bool skip_plain_string(TagScanner& scanner, std::string_view& text) {
  constexpr std::string_view end = "</t></si>";
  std::string_view rest = scanner.rest();
  constexpr std::string_view bare = "<si><t>";
  constexpr std::string_view spaced = R"(<si><t xml:space="preserve">)";
  if (!rest.starts_with(bare) && !rest.starts_with(spaced)) return false;
  rest.remove_prefix(rest.starts_with(bare) ? bare.size() : spaced.size());
  text = rest.substr(0, simd::find_first(rest, [](simd::Chunk chunk) {
                       return (chunk == '<') | (chunk == '&') | (chunk == '\r') | (chunk == '_');
                     }));
  if (!rest.substr(text.size()).starts_with(end)) return false;
  scanner.move_to(text.end() + end.size());
  return true;
}

}  // namespace

Workbook::Workbook(const ReadSpec& spec, io::Input& input, Extent extent)
    : archive_(input, spec.file),
      string_spool_(most_string_bytes_in_memory),
      end_spool_(most_string_bytes_in_memory / 2) {
  const auto find_part = [&](const std::vector<Relation>& relations, std::string_view kind) {
    const auto found = std::ranges::find(relations, kind, &Relation::kind);
    return found != relations.end() && archive_.has(found->part) ? found->part : "";
  };
  const std::string main = find_part(relations_of(""), "officeDocument");
  if (main.empty() || main.ends_with(".bin")) {
    Failure failure(
        codes::malformed_file,
        main.empty() ? "the file is a zip archive, but not an .xlsx workbook" : "the file is a binary .xlsb workbook",
        spec.file);
    failure.hint = "save it as .xlsx";
    throw failure;
  }
  const std::vector<Relation> relations = relations_of(main);
  choose_sheet(main, relations, spec.options);
  if (extent == Extent::SheetNames) return;
  // With no styles dates would pass for numbers, so a part that is named must be there.
  if (const auto styles = std::ranges::find(relations, "styles", &Relation::kind); styles != relations.end())
    read_styles(styles->part);
  add_string("");
  if (const std::string part = find_part(relations, "sharedStrings"); !part.empty()) read_strings(spec, part);
  strings_ = string_spool_.finish();
  ends_ = end_spool_.finish();
}

std::vector<Workbook::Relation> Workbook::relations_of(const std::string& part) const {
  const std::filesystem::path folder = std::filesystem::path(part).parent_path();
  const std::string list = folder / "_rels" / (std::filesystem::path(part).filename().string() + ".rels");
  if (!archive_.has(list)) return {};
  const std::string text = archive_.read(list);
  std::vector<Relation> relations;
  TagScanner scanner(text, archive_.file());
  for (Tag tag; scanner.next(tag);) {
    if (!tag.opens("Relationship") || !tag.attribute("Target")) continue;
    const std::string type = scanner.text_of(tag, "Type");
    relations.push_back({scanner.text_of(tag, "Id"), type.substr(type.rfind('/') + 1),
                         (folder / scanner.text_of(tag, "Target")).lexically_normal().relative_path()});
  }
  return relations;
}

void Workbook::choose_sheet(const std::string& part, const std::vector<Relation>& relations, const Options& options) {
  std::unordered_map<std::string_view, const std::string*> sheet_parts;
  for (const Relation& relation : relations)
    if (relation.kind == "worksheet") sheet_parts.emplace(relation.id, &relation.part);
  const std::optional<std::string> wanted = options.text("sheet");
  const std::string text = archive_.read(part);
  TagScanner scanner(text, archive_.file());
  int best_fit = 0;
  for (Tag tag; scanner.next(tag);) {
    if (tag.opens("workbookPr")) from_1904_ |= tag.attribute("date1904") == "1" || tag.attribute("date1904") == "true";
    const auto sheet = tag.opens("sheet") ? sheet_parts.find(scanner.text_of(tag, "id")) : sheet_parts.end();
    if (sheet == sheet_parts.end()) continue;
    std::string& name = sheet_names_.emplace_back(scanner.text_of(tag, "name"));
    replace_code_escapes(name, 0);
    const int fit = wanted ? (name == *wanted) + equals_ignoring_ascii_case(trim(name), trim(*wanted))
                           : 1 + (tag.attribute("state").value_or("visible") == "visible");
    if (fit <= best_fit) continue;
    best_fit = fit;
    sheet_name_ = name;
    sheet_part_ = *sheet->second;
  }
  if (sheet_names_.empty()) throw Failure(codes::malformed_file, "the file has no sheet with cells", archive_.file());
  if (best_fit > 0) return;
  throw Failure(codes::not_in_file,
                fmt::format("there is no sheet {}; the workbook has {}", quote_value(wanted.value_or("")),
                            sheet_names_.size() > 1 ? list_sheets() : quote_value(sheet_names_[0])),
                archive_.file());
}

std::string Workbook::list_sheets() const {
  if (sheet_names_.size() < 2) return "";
  std::string list = quote_value(sheet_names_[0]);
  for (size_t i = 1; i < std::min(sheet_names_.size(), most_listed_sheets); ++i)
    list += ", " + quote_value(sheet_names_[i]);
  return sheet_names_.size() > most_listed_sheets ? list + " and more" : list;
}

void Workbook::read_styles(const std::string& part) {
  const std::string text = archive_.read(part);
  std::unordered_map<uint32_t, NumberFormat> own_formats;
  std::vector<uint32_t> ids;
  TagScanner scanner(text, archive_.file());
  for (Tag list; scanner.next(list);) {
    if (!list.opens("numFmts") && !list.opens("cellXfs")) continue;
    for (Tag item; scanner.next_child(list, item); scanner.skip_element(item)) {
      const uint32_t id = parse_count(item.attribute("numFmtId").value_or("0")).value_or(0);
      if (list.name == "cellXfs")
        ids.push_back(id);
      else
        own_formats[id] = NumberFormat::of_code(scanner.text_of(item, "formatCode"));
    }
  }
  for (const uint32_t id : ids)
    formats_.push_back(own_formats.contains(id) ? own_formats[id] : NumberFormat::built_in(id));
}

void Workbook::add_string(std::string_view text) {
  string_spool_.append(text);
  const uint64_t end = string_spool_.size();
  end_spool_.append({reinterpret_cast<const char*>(&end), sizeof end});
}

void Workbook::read_strings(const ReadSpec& spec, const std::string& part) {
  ItemCutter cutter(spec, archive_, part, "sst", "si");
  std::string rich;
  for (ItemBlock block; cutter.fetch(block);) {
    block.check(spec.file);
    TagScanner scanner(block.text(), spec.file);
    for (Tag tag;;) {
      for (std::string_view plain; skip_plain_string(scanner, plain);) add_string(plain);
      if (!scanner.next(tag) || tag.is_end) break;
      rich.clear();
      scanner.append_string(tag, rich);
      if (tag.name == "si") add_string(rich);
    }
  }
}

void Workbook::release_pages() const {
  string_spool_.release_pages();
  end_spool_.release_pages();
}

}  // namespace tenon::formats::xlsx
