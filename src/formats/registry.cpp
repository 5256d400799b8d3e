#include "formats/csv/csv.h"
#include "formats/format.h"
#include "formats/json/json.h"
#include "formats/ldif/ldif.h"
#include "formats/lines/lines.h"
#include "formats/xlsx/xlsx.h"
#include "formats/xml/xml.h"

namespace tenon::formats {

std::span<const Format* const> all_formats() {
  static const std::vector<const Format*> formats = {
      // One line for each format, from the header in its folder.
      &csv_format(),   &fixed_format(), &lines_format(), &json_format(),
      &jsonl_format(), &ldif_format(),  &xml_format(),   &xlsx_format(),
  };
  return formats;
}

const Format* find_format(std::string_view name) {
  for (const Format* format : all_formats())
    if (format->name == name) return format;
  return nullptr;
}

}  // namespace tenon::formats
