#include "connect/files/output_pool.h"

namespace tenon::connect {
namespace {

constexpr size_t most_held_for_one = size_t{64} << 10;
constexpr size_t most_held_for_all = size_t{16} << 20;
/// A packer takes up to a few megabytes.
constexpr size_t most_live_packers = 8;

}  // namespace

void OutputPool::File::write(std::string_view bytes) {
  if (held_.size() + bytes.size() > most_held_for_one) return flush(bytes);
  held_ += bytes;
  pool_.held_bytes_ += bytes.size();
  if (pool_.held_bytes_ <= most_held_for_all) return;
  for (File& file : pool_.files_)
    if (!file.held_.empty()) file.flush();
}

void OutputPool::File::flush(std::string_view more) {
  if (!file_) file_ = pool_.maker_.create(path_, pool_.options_);
  file_->write(held_);
  file_->write(more);
  pool_.held_bytes_ -= held_.size();
  std::string().swap(held_);
  if (pool_.files_.size() > most_live_packers) file_->finish();
}

void OutputPool::File::finish() {
  flush();
  file_->finish();
}

}  // namespace tenon::connect
