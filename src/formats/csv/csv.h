#pragma once

#include "formats/format.h"
#include "simd/delimited.h"

namespace tenon::formats {

const Format& csv_format();

namespace csv {

/// Those that a file is tried with, in order, where no option names one.
inline constexpr std::string_view usual_separators = ",;\t|";

/// Such a file is written with tabs, and tried with them first.
bool is_named_tsv(const std::string& path);

/// By `separator:` and `quote:`, with a comma where there is none.
simd::Delimiters delimiters_of(const Options& options);

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input);
std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output);
Inferred infer(const Spec& spec, const OpenInput& open);

}  // namespace csv
}  // namespace tenon::formats
