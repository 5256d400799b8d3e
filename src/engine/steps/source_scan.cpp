#include "engine/steps/source_scan.h"

#include <algorithm>

namespace tenon::engine {
namespace {

/// A failure of the input itself, which does not count if it comes after a met `limit`.
struct InputFailure {
  Failure failure;
};

template <class Read>
auto reading(Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    throw InputFailure{failure};
  }
}

/// Asks the format for lines and records only when something needs them.
class BlockTag final : public FieldSource {
 public:
  BlockTag(formats::BlockReader& block, std::string_view source, Places& places, Arena& arena, size_t rows)
      : block_(block), source_(source), places_(places), arena_(arena), rows_(rows) {}

  const Column* make_field(size_t index) const override {
    if (index == tag_field::sequence) return nullptr;
    if (!origins_) origins_ = block_.origins(arena_);
    if (index == tag_field::line) return origins_->lines ? &make_column(arena_, rows_, origins_->lines) : nullptr;
    if (index == tag_field::record) return origins_->records ? &make_column(arena_, rows_, origins_->records) : nullptr;
    int64_t* numbers = arena_.allocate<int64_t>(rows_);
    if (!origins_->files) std::fill_n(numbers, rows_, places_.number_of(source_, origins_->file));
    for (size_t row = 0; origins_->files && row < rows_; ++row)
      numbers[row] = places_.number_of(source_, origins_->files[row]);
    return &make_column(arena_, rows_, numbers);
  }

 private:
  formats::BlockReader& block_;
  std::string_view source_;
  Places& places_;
  Arena& arena_;
  size_t rows_;
  mutable std::optional<formats::Origins> origins_;
};

}  // namespace

SourceScan::SourceScan(const plan::Source& source, std::function<std::unique_ptr<formats::Reader>()> open, Warn warn,
                       Places& places, size_t threads, bool is_endless)
    : source_(source),
      open_(std::move(open)),
      warn_(std::move(warn)),
      places_(places),
      is_endless_(is_endless),
      blocks_(threads),
      absent_(source.endpoint.row) {}

void SourceScan::open() { reader_ = open_(); }

void SourceScan::produce(Crew& crew) {
  open();
  scan(crew);
  blocks_.for_each([](std::unique_ptr<formats::BlockReader>& block) { block.reset(); });
  reader_.reset();
  readers.finish(crew);
}

void SourceScan::scan(Crew& crew) {
  const auto fetch = [&](Worker& worker) {
    if (!readers.wants_more()) return false;
    if (!blocks_[worker]) blocks_[worker] = reader_->make_block_reader();
    return reading([&] { return blocks_[worker]->fetch(); });
  };
  blocks_warned_ = 0;
  try {
    crew.run(fetch, [&](Worker& worker) { hand_on(*blocks_[worker], worker); });
  } catch (const InputFailure& input) {
    if (readers.wants_more()) throw input.failure;
  }
  for (const std::string& warning : absent_.take_warnings(source_.name)) warn_(warning);
}

void SourceScan::hand_on(formats::BlockReader& block, Worker& worker) {
  Arena& arena = worker.arena;
  formats::Decoded decoded = reading([&] { return block.decode(arena); });
  skipped_ += decoded.skipped;
  const uint64_t number = worker.block - worker.crew.first_block();
  absent_.note(decoded, block, number == 0, arena);
  warn_in_order(number, std::move(decoded.warnings));
  const Column& rows = decoded.rows ? *decoded.rows : make_nulls(arena, 0, source_.endpoint.row);
  Column& tag = make_record(arena, rows.size, tag_field::count);
  tag.field_source = &arena.make<BlockTag>(block, source_.name, places_, arena, rows.size);
  Batch batch = batch_of_items(arena, rows, &tag);
  batch.drop_faulty(std::move(decoded.faults));
  // A block that never ends keeps those after it from passing any turnstile.
  readers.push(batch, worker, !decoded.failure);
  if (decoded.failure) reading([&] { std::rethrow_exception(decoded.failure); });
}

void SourceScan::warn_in_order(uint64_t block, std::vector<std::string> warnings) {
  const std::lock_guard lock(warning_mutex_);
  early_warnings_[block] = std::move(warnings);
  while (const auto next = early_warnings_.extract(blocks_warned_)) {
    for (const std::string& warning : next.mapped()) warn_(warning);
    ++blocks_warned_;
  }
}

}  // namespace tenon::engine
