#include "connect/files/split_target.h"

#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "connect/files/output_pool.h"
#include "connect/files/split_path.h"
#include "io/memory.h"
#include "values/gather.h"

namespace tenon::connect {
namespace {

/// A worker keeps its writer for a file only while that writer's buffers are small.
constexpr size_t most_rows_for_kept_writer = 32;

/// One of the target's files.
struct Part {
  formats::Spec spec;
  OutputPool::File* file = nullptr;
  std::unique_ptr<formats::Writer> writer;
  bool has_rows = false;
};

class SplitTarget final : public Destination, public formats::Writer {
 public:
  SplitTarget(const formats::Format& format, const plan::Endpoint& target, OutputFiles& files)
      : format_(format),
        spec_{target.path, target.options, target.row},
        path_(target),
        files_(files),
        pool_(files, spec_.options) {
    io::MemoryOutput unused;
    may_reject_rows_ = format.open_writer(spec_, unused)->may_reject_rows();
  }

  formats::Writer& writer() override { return *this; }
  void prepare() override { finish(); }
  void commit() override {
    for (auto& [path, part] : parts_)
      if (part.has_rows) part.file->commit();
  }
  bool is_direct() const override { return false; }

  std::unique_ptr<formats::BlockWriter> make_block_writer() override;
  void finish() override {
    for (auto& [path, part] : parts_) {
      if (!part.has_rows) continue;
      files_.claim(path);
      part.writer->finish();
      part.file->finish();
    }
  }
  bool may_reject_rows() const override { return may_reject_rows_; }

  const SplitPath& path() const { return path_; }
  /// Guards the parts and their files, which one worker may add to while another writes.
  std::mutex& mutex() { return mutex_; }

  Part& part_for(std::string_view path) {
    const std::scoped_lock lock(mutex_);
    Part& part = parts_[std::string(path)];
    if (part.writer) return part;
    part.spec = spec_;
    part.spec.file = path;
    part.spec.continues = files_.continues(part.spec.file);
    part.file = &pool_.add(part.spec.file);
    part.writer = format_.open_writer(part.spec, *part.file);
    return part;
  }

 private:
  const formats::Format& format_;
  formats::Spec spec_;
  SplitPath path_;
  OutputFiles& files_;
  bool may_reject_rows_ = true;
  std::mutex mutex_;
  OutputPool pool_;
  std::map<std::string, Part> parts_;
};

class SplitBlockWriter final : public formats::BlockWriter {
 public:
  explicit SplitBlockWriter(SplitTarget& target) : target_(target) {}

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    const auto shares = deal(target_.path().fill(rows, arena, faults), arena);
    for (Share* share : active_) share->rows = arena.allocate<uint32_t>(std::exchange(share->count, 0));
    for (uint32_t row = 0; row < rows.size; ++row)
      if (Share* share = shares[row]) share->rows[share->count++] = row;
    for (Share* share : active_) encode_share(*share, rows, arena, faults);
  }

  void write() override {
    const std::scoped_lock lock(target_.mutex());
    for (Share* share : active_) {
      share->writer->write();
      share->part->has_rows |= share->has_good_rows;
    }
    end_block();
  }

  void discard() override {
    for (Share* share : active_)
      if (share->writer) share->writer->discard();
    end_block();
  }

 private:
  /// This worker's rows for one file.
  struct Share {
    Part* part = nullptr;
    std::unique_ptr<formats::BlockWriter> writer;
    uint32_t* rows = nullptr;
    uint32_t count = 0;
    bool has_good_rows = false;
  };

  /// Gives each row's share, and counts the rows of each.
  std::span<Share*> deal(std::span<const std::string_view> paths, Arena& arena) {
    const std::span shares(arena.zeros<Share*>(paths.size()), paths.size());
    for (size_t row = 0; row < paths.size(); ++row) {
      if (paths[row].empty()) continue;
      shares[row] = row > 0 && paths[row] == paths[row - 1] ? shares[row - 1] : &share_for(paths[row]);
      if (shares[row]->count++ == 0) active_.push_back(shares[row]);
    }
    return shares;
  }

  Share& share_for(std::string_view path) {
    if (const auto found = shares_.find(path); found != shares_.end()) return found->second;
    Part& part = target_.part_for(path);
    return shares_.emplace(part.spec.file, Share{&part}).first->second;
  }

  static void encode_share(Share& share, const Column& rows, Arena& arena, Faults& faults) {
    if (!share.writer) share.writer = share.part->writer->make_block_writer();
    Faults own;
    share.writer->encode(share.count == rows.size ? rows : gather(arena, rows, {share.rows, share.count}), arena, own);
    std::set<uint32_t> bad_rows;
    for (Fault& fault : own) {
      fault.row = share.rows[fault.row];
      bad_rows.insert(fault.row);
      faults.push_back(std::move(fault));
    }
    share.has_good_rows = bad_rows.size() < share.count;
  }

  void end_block() {
    for (Share* share : active_)
      if (std::exchange(share->count, 0) > most_rows_for_kept_writer) share->writer.reset();
    active_.clear();
  }

  SplitTarget& target_;
  std::unordered_map<std::string_view, Share> shares_;
  std::vector<Share*> active_;
};

std::unique_ptr<formats::BlockWriter> SplitTarget::make_block_writer() {
  return std::make_unique<SplitBlockWriter>(*this);
}

}  // namespace

std::unique_ptr<Destination> open_split_target(const formats::Format& format, const plan::Endpoint& target,
                                               OutputFiles& files) {
  return std::make_unique<SplitTarget>(format, target, files);
}

}  // namespace tenon::connect
