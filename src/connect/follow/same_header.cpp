#include "connect/follow/same_header.h"

#include <fmt/format.h>
#include <filesystem>

#include "base/codes.h"
#include "connect/follow/archives.h"
#include "formats/format.h"
#include "io/memory.h"

namespace tenon::connect {

void refuse_other_header(const plan::Endpoint& target) {
  const formats::Format* format = formats::find_format(target.format);
  std::error_code missing;
  if (!format || target.path == "-" || target.path.starts_with("/dev/")) return;
  if (std::filesystem::file_size(target.path, missing) == 0 || missing) return;
  io::MemoryOutput header;
  format->open_writer({target.path, target.options, target.row}, header)->finish();
  if (header.bytes().empty() || file_starts_with(target.path, header.bytes())) return;
  Failure failure(codes::cannot_write,
                  fmt::format("{} has another header, so these rows cannot be appended to it", target.path));
  failure.hint = "move the file away, or write to another; the flow then goes on where it stopped";
  throw failure;
}

}  // namespace tenon::connect
