#include "connect/files/spool.h"

#include <fcntl.h>
#include <array>
#include <cstdlib>

#include "io/descriptor.h"
#include "io/system_write.h"

namespace tenon::connect {
namespace {

class Spool final : public io::OutputFile {
 public:
  Spool(std::unique_ptr<io::OutputFile> output, const std::string& folder)
      : output_(std::move(output)), description_("a temporary file in " + folder) {
    std::string name = folder + "/tenon-XXXXXX";
    file_ = io::Descriptor(::mkostemp(name.data(), O_CLOEXEC));
    if (!file_.is_open() || ::unlink(name.c_str()) != 0) io::fail_to_write(description_, errno);
  }

  void write(std::string_view bytes) override { io::write_fully(file_.number(), bytes, description_); }
  void finish() override {}

  void commit() override {
    std::array<char, 64 << 10> piece;
    for (off_t offset = 0;;) {
      const ssize_t count = ::pread(file_.number(), piece.data(), piece.size(), offset);
      if (count < 0) io::fail_to_write(description_, errno);
      if (count == 0) break;
      output_->write({piece.data(), static_cast<size_t>(count)});
      offset += count;
    }
    output_->finish();
    output_->commit();
  }

  bool is_direct() const override { return false; }

 private:
  std::unique_ptr<io::OutputFile> output_;
  std::string description_;
  io::Descriptor file_;
};

}  // namespace

std::unique_ptr<io::OutputFile> spool(std::unique_ptr<io::OutputFile> output, const std::string& folder) {
  return std::make_unique<Spool>(std::move(output), folder);
}

}  // namespace tenon::connect
