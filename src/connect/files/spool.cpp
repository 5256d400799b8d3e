#include "connect/files/spool.h"

#include <array>

#include "connect/files/recording.h"

namespace tenon::connect {
namespace {

class Spool final : public io::OutputFile {
 public:
  Spool(std::unique_ptr<io::OutputFile> output, const std::string& folder)
      : output_(std::move(output)), recording_(folder, 0) {}

  void write(std::string_view bytes) override { recording_.append(bytes); }
  void finish() override {}

  void commit() override {
    std::array<char, 64 << 10> piece;
    for (size_t offset = 0; offset < recording_.size();) {
      const size_t count = recording_.read(piece.data(), piece.size(), offset);
      output_->write({piece.data(), count});
      offset += count;
    }
    output_->finish();
    output_->commit();
  }

  bool is_direct() const override { return false; }

 private:
  std::unique_ptr<io::OutputFile> output_;
  Recording recording_;
};

}  // namespace

std::unique_ptr<io::OutputFile> spool(std::unique_ptr<io::OutputFile> output, const std::string& folder) {
  return std::make_unique<Spool>(std::move(output), folder);
}

}  // namespace tenon::connect
