#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reader.h"
#include "formats/writer.h"
#include "io/stream.h"
#include "types/options.h"
#include "types/type.h"
#include "types/usage.h"

namespace tenon::formats {

enum class Direction : uint8_t { Read, Write };

/// An endpoint as its format sees it. Options that hold paths, such as `xsd:`, are already resolved.
struct Spec {
  std::string file;  ///< For messages.
  Options options;
  /// The type of a row. It is invalid where `Format::row_type` or `Format::infer` is to find it.
  Type row;
  /// The target already has its header, or other rows, and is written on.
  bool continues = false;
};

/// Says that the input is a piece of a followed file: the file's header, and then whole lines from further on.
struct Stretch {
  /// The line of the first record, or 0 if no lines are left out.
  int64_t first_line = 0;
  /// More will follow, so a record that may not be whole is left for the next piece.
  bool is_open = true;

  // The reader fills these in.
  int64_t header_lines = 0;
  int64_t next_line = 0;
  int64_t lines_left = 0;
};

struct ReadSpec : Spec {
  /// A field that is not used is still checked, but its column may be left out.
  Usage usage = Usage::whole();
  /// About how many bytes make a block. Tests set it as low as 1, where a block is one record.
  size_t block_size = size_t{256} << 10;
  Stretch* stretch = nullptr;
};

/// What `tenon infer` found: the shape, and the options that it needs.
struct Inferred {
  Options options;
  Type row;
};

/// Opens the endpoint's file, unpacked but in its own encoding. Throws a `Failure` if it cannot.
using OpenInput = std::function<std::unique_ptr<io::Input>()>;

/// Everything that the rest of Tenon knows about one file format.
struct Format {
  std::string_view name;
  std::string_view description;
  std::vector<std::string_view> extensions;  ///< Such as ".csv".
  std::vector<OptionSpec> options;           ///< Beside `file_options()`.

  /// The row type, given the declared shape if there is one: from a header, a schema or the shape itself. It opens the
  /// file only if it must, and never for a target. It gives an invalid type for a source that needs a shape and for a
  /// target that takes the flow's type. Absent if the declared shape is always the answer.
  std::function<Type(const Spec&, Direction, const OpenInput&)> row_type;
  /// What can be found wrong with the options and the row type before a run. Absent if nothing can.
  std::function<std::vector<OptionProblem>(const Spec&, Direction)> validate;

  std::function<std::unique_ptr<Reader>(const ReadSpec&, std::unique_ptr<io::Input>)> open_reader;
  /// The writer applies `encoding:`. The caller finishes the output after the writer.
  std::function<std::unique_ptr<Writer>(const Spec&, io::Output&)> open_writer;
  /// Reads the whole file. Absent for a format that cannot describe itself.
  std::function<Inferred(const Spec&, const OpenInput&)> infer;
  /// Its files stay whole as records are added, so they can be followed and appended to.
  bool grows = false;
};

std::span<const Format* const> all_formats();
const Format* find_format(std::string_view name);

/// The options that every file takes, such as `encoding:` and `split:`.
std::span<const OptionSpec> file_options();
/// Those of a format that `grows`: `follow:`, `rotate:` and `keep:`.
std::span<const OptionSpec> stream_options();
/// The options that a field's type takes, such as `format:` and `width:`.
std::span<const OptionSpec> field_options();

}  // namespace tenon::formats
