#pragma once

#include "formats/format.h"

namespace tenon::formats {

const Format& xlsx_format();

namespace xlsx {

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input);
std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output);
/// The declared fields, if there are any, and a text field for every other column.
Type type_from_header(const Spec& spec, const OpenInput& open);
Inferred infer(const Spec& spec, const OpenInput& open);
/// As `Workbook::list_sheets`, without reading any cell.
std::string list_sheets(const Spec& spec, const OpenInput& open);

}  // namespace xlsx
}  // namespace tenon::formats
