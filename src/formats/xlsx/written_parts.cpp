#include "formats/xlsx/written_parts.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/xlsx/cell_printer.h"
#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

constexpr std::string_view schemas = "http://schemas.openxmlformats.org";
constexpr int first_own_format = 164;

void add_part(ZipWriter& zip, std::string_view name, const std::string& xml) {
  zip.start_part(name);
  zip.write("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n" + xml);
}

std::string content_types() {
  std::string xml = fmt::format(
      R"(<Types xmlns="{}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>)"
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)",
      schemas);
  for (const auto& [part, type] :
       {std::pair{"workbook", "sheet.main"}, {"worksheets/sheet1", "worksheet"}, {"styles", "styles"}})
    xml += fmt::format(R"(<Override PartName="/xl/{}.xml" )"
                       R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
                       part, type);
  return xml + "</Types>";
}

/// Each is a kind and a target.
std::string relations(std::initializer_list<std::pair<std::string_view, std::string_view>> list) {
  std::string xml = fmt::format(R"(<Relationships xmlns="{}/package/2006/relationships">)", schemas);
  for (int id = 0; const auto& [kind, target] : list)
    xml += fmt::format(R"(<Relationship Id="rId{}" Type="{}/officeDocument/2006/relationships/{}" Target="{}"/>)", ++id,
                       schemas, kind, target);
  return xml + "</Relationships>";
}

std::string workbook(const std::string& sheet) {
  Buffer name;
  append_escaped(name, sheet);
  return fmt::format(
      R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
      R"(<bookViews><workbookView/></bookViews><sheets><sheet name="{1}" sheetId="1" r:id="rId1"/></sheets></workbook>)",
      schemas, name.view());
}

/// In the order of `Style`.
std::string styles() {
  std::vector<std::string> codes = {"0", "yyyy\\-mm\\-dd", "hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss", "[h]:mm:ss"};
  for (size_t places = 1; places <= most_shown_places; ++places) codes.push_back("0." + std::string(places, '0'));
  const auto style = [](int format, int font, std::string_view more) {
    return fmt::format(R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0"{}/>)", format, font, more);
  };
  std::string formats;
  std::string cells =
      style(0, 0, "") + style(0, 1, R"( applyFont="1" quotePrefix="1")") + style(0, 0, R"( quotePrefix="1")");
  for (int id = first_own_format; const std::string& code : codes) {
    formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", id, code);
    cells += style(id++, 0, R"( applyNumberFormat="1")");
  }
  return fmt::format(
      R"(<styleSheet xmlns="{0}/spreadsheetml/2006/main"><numFmts count="{1}">{2}</numFmts>)"
      R"(<fonts count="2"><font>{5}</font><font><b/>{5}</font></fonts><fills count="2">)"
      R"(<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
      R"(<cellXfs count="{3}">{4}</cellXfs>)"
      R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
      schemas, codes.size(), formats, codes.size() + static_cast<size_t>(Style::Whole), cells,
      R"(<sz val="11"/><name val="Calibri"/>)");
}

/// In characters. A number or date that is wider than its column shows as `###`.
size_t width_of(const Field& field) {
  size_t width = 20;
  if (field.type.is(Kind::Bool) || field.type.is(Kind::Date) || field.type.is(Kind::Time)) width = 11;
  if (field.type.is_number()) width = std::max<size_t>(17, static_cast<size_t>(field.type.scale()) + 8);
  return std::max(width, std::min<size_t>(count_code_points(field.name) + 2, 60));
}

std::string sheet_start(const Spec& spec) {
  std::string xml = fmt::format(R"(<worksheet xmlns="{}/spreadsheetml/2006/main">)", schemas);
  if (spec.options.flag("header").value_or(true))
    xml += R"(<sheetViews><sheetView workbookViewId="0">)"
           R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>)";
  xml += "<cols>";
  for (int column = 0; const Field& field : spec.row.fields())
    xml += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", ++column, width_of(field));
  return xml + "</cols><sheetData>";
}

}  // namespace

void start_workbook(ZipWriter& zip, const Spec& spec) {
  add_part(zip, "[Content_Types].xml", content_types());
  add_part(zip, "_rels/.rels", relations({{"officeDocument", "xl/workbook.xml"}}));
  add_part(zip, "xl/workbook.xml", workbook(spec.options.text("sheet").value_or("Sheet1")));
  add_part(zip, "xl/_rels/workbook.xml.rels",
           relations({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}}));
  add_part(zip, "xl/styles.xml", styles());
  add_part(zip, "xl/worksheets/sheet1.xml", sheet_start(spec));
}

void finish_workbook(ZipWriter& zip) {
  zip.write("</sheetData></worksheet>");
  zip.finish();
}

}  // namespace tenon::formats::xlsx
