#include "connect/follow/archives.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <algorithm>
#include <cstdlib>

#include "base/fault.h"
#include "io/input_file.h"
#include "io/packing.h"
#include "io/system_write.h"

namespace tenon::connect {

std::vector<Archive> find_archives(const std::vector<std::string>& paths, const std::string& original) {
  std::vector<Archive> archives;
  for (const std::string& path : paths) {
    const std::string plain(io::without_packing_extension(path));
    // While the plain file is there, it is still being packed, and is read itself.
    if (plain == path || !is_rotation_of(plain, original) || status_of(plain)) continue;
    if (const auto status = status_of(path); status && status->is_regular) archives.push_back({path, *status});
  }
  std::ranges::sort(archives, [](const Archive& a, const Archive& b) {
    return std::tuple(b.status.changed_at, a.path.size(), a.path) <
           std::tuple(a.status.changed_at, b.path.size(), b.path);
  });
  return archives;
}

bool file_starts_with(const std::string& path, std::string_view bytes) try {
  const std::unique_ptr<io::Input> input = io::open_input(path);
  for (char piece[256]; !bytes.empty();) {
    const size_t count = input->read(piece, std::min(sizeof piece, bytes.size()));
    if (count == 0 || !bytes.starts_with({piece, count})) return false;
    bytes.remove_prefix(count);
  }
  return true;
} catch (const Failure&) {
  return false;
}

io::Descriptor unpacked_copy(const io::Descriptor& packed, const std::string& path) {
  std::string name = std::filesystem::temp_directory_path() / "tenon-XXXXXX";
  io::Descriptor copy(::mkostemp(name.data(), O_CLOEXEC));
  if (!copy.is_open()) io::fail_to_write(name, errno);
  ::unlink(name.c_str());
  const auto input =
      io::unpack(io::open_input(fmt::format("/dev/fd/{}", packed.number())), *io::packing_of(path), path);
  std::string piece(size_t{256} << 10, '\0');
  while (const size_t count = input->read(piece.data(), piece.size()))
    io::write_fully(copy.number(), {piece.data(), count}, name);
  struct stat status {};
  ::fstat(packed.number(), &status);
  const timespec times[] = {status.st_atim, status.st_mtim};
  ::futimens(copy.number(), times);
  return copy;
}

}  // namespace tenon::connect
