#pragma once

#include "formats/format.h"
#include "formats/xlsx/zip_writer.h"

namespace tenon::formats::xlsx {

/// Writes a workbook with one sheet, up to where its first row goes.
void start_workbook(ZipWriter& zip, const Spec& spec);
void finish_workbook(ZipWriter& zip);

}  // namespace tenon::formats::xlsx
