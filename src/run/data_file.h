#pragma once

#include <optional>
#include <string>

#include "formats/format.h"
#include "run/session.h"

namespace tenon::run {

/// A file that is named on the command line, with no script to describe it.
struct DataFile {
  const formats::Format* format = nullptr;
  std::string path;
  Options options;
  Type row;
};

/// Null unless the extension stands for a format that works without a script.
const formats::Format* format_by_extension(const std::string& path);

/// The format with that name, or else the one that the path's extension stands for. Throws a usage error that names
/// `option` if there is none.
const formats::Format& choose_format(const std::string& path, const std::optional<std::string>& name,
                                     std::string_view option);

/// Reads the whole file, and sets its row type and the options that it needs.
void infer_shape(DataFile& file, Session& session);

/// Such as `csv("a.csv", separator: ";")`.
std::string spell_endpoint(const DataFile& file);
/// `source data = …`, with the shape and a line end.
std::string declare_source(const DataFile& file);

}  // namespace tenon::run
