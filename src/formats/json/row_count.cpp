#include "formats/json/row_count.h"

#include <fmt/format.h>

#include <set>

namespace tenon::formats::json {
namespace {

class CountingWriter final : public Writer {
 public:
  CountingWriter(std::unique_ptr<Writer> writer, uint64_t least, uint64_t most, Failure refusal)
      : writer_(std::move(writer)),
        least_(least),
        most_(most),
        refusal_(std::make_unique<Failure>(std::move(refusal))) {}

  std::unique_ptr<BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {
    if (rows_ < least_) refuse(fmt::format("{}, which is fewer than {}", rows_, least_));
    writer_->finish();
  }

 private:
  class Block final : public BlockWriter {
   public:
    explicit Block(CountingWriter& owner) : owner_(owner), block_(owner.writer_->make_block_writer()) {}

    void encode(const Column& rows, Arena& arena, Faults& faults) override {
      const size_t earlier = faults.size();
      block_->encode(rows, arena, faults);
      std::set<uint32_t> bad;
      for (const Fault& fault : std::span(faults).subspan(earlier)) bad.insert(fault.row);
      rows_ = rows.size - bad.size();
    }
    void write() override {
      if ((owner_.rows_ += rows_) > owner_.most_) owner_.refuse(fmt::format("more than {}", owner_.most_));
      block_->write();
    }
    void discard() override { block_->discard(); }

   private:
    CountingWriter& owner_;
    std::unique_ptr<BlockWriter> block_;
    size_t rows_ = 0;
  };

  [[noreturn]] void refuse(const std::string& count) const {
    Failure failure = *refusal_;
    failure.message += ", but the flow gives " + count;
    throw failure;
  }

  std::unique_ptr<Writer> writer_;
  uint64_t least_;
  uint64_t most_;
  std::unique_ptr<const Failure> refusal_;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Writer> count_rows(std::unique_ptr<Writer> writer, uint64_t least, uint64_t most, Failure refusal) {
  return std::make_unique<CountingWriter>(std::move(writer), least, most, std::move(refusal));
}

}  // namespace tenon::formats::json
