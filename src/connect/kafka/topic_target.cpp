#include "connect/kafka/topic_target.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "connect/kafka/message_format.h"
#include "values/value_printer.h"

namespace tenon::connect::kafka {
namespace {

/// A message shares its limit with the headers of the batch that carries it.
constexpr size_t framing = 128;

class MessageWriter final : public formats::BlockWriter, private io::Output {
 public:
  MessageWriter(const MessageFormat& format, Producer& producer)
      : format_(format),
        producer_(producer),
        writer_(format.format.open_writer(format.spec, *this)),
        block_(writer_->make_block_writer()) {
    if (format.key) keys_.emplace(format.spec.row.fields()[*format.key].type);
  }

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    discard();
    const size_t earlier = faults.size();
    block_->encode(rows, arena, faults);
    block_->write();
    auto* is_bad = arena.zeros<uint8_t>(rows.size);
    for (const Fault& fault : std::span(faults).subspan(earlier)) is_bad[fault.row] = 1;
    const Column* keys = keys_ ? &keys_->to_text(rows.field(*format_.key), arena) : nullptr;
    std::string_view rest = text_.view();
    for (uint32_t row = 0; row < rows.size; ++row) {
      if (is_bad[row]) continue;
      const std::string_view value = format_.take(rest);
      const std::string_view key = keys && !keys->is_null(row) ? keys->texts()[row] : std::string_view();
      if (value.size() + key.size() + framing > producer_.largest_message()) {
        faults.push_back({row, codes::unwritable_value,
                          fmt::format("a message of {} bytes is too large for `message.max.bytes`, which is {}",
                                      value.size() + key.size(), producer_.largest_message())});
        continue;
      }
      messages_.push_back({.payload = const_cast<char*>(value.data()),
                           .len = value.size(),
                           .key = const_cast<char*>(key.data()),
                           .key_len = key.size()});
    }
  }

  void write() override { producer_.send(messages_); }
  void discard() override {
    text_.clear();
    messages_.clear();
  }

 private:
  void write(std::string_view bytes) override { text_.append(bytes); }
  void finish() override {}

  const MessageFormat& format_;
  Producer& producer_;
  std::unique_ptr<formats::Writer> writer_;
  std::unique_ptr<formats::BlockWriter> block_;
  std::optional<ValuePrinter> keys_;
  Buffer text_;
  std::vector<rd_kafka_message_t> messages_;
};

class TopicTarget final : public Destination, private formats::Writer {
 public:
  TopicTarget(const plan::Endpoint& topic, std::shared_ptr<Producer> producer)
      : format_(topic, formats::Direction::Write), producer_(std::move(producer)) {}

  formats::Writer& writer() override { return *this; }
  void prepare() override {
    producer_->settle();
    producer_->throw_if_undelivered();
  }
  void commit() override {}
  bool is_direct() const override { return true; }
  std::optional<uint64_t> rows_kept() const override {
    producer_->settle();
    return producer_->delivered();
  }

 private:
  std::unique_ptr<formats::BlockWriter> make_block_writer() override {
    return std::make_unique<MessageWriter>(format_, *producer_);
  }
  void finish() override {}

  MessageFormat format_;
  std::shared_ptr<Producer> producer_;
};

}  // namespace

std::unique_ptr<Destination> write_topic(const plan::Endpoint& topic, std::shared_ptr<Producer> producer) {
  return std::make_unique<TopicTarget>(topic, std::move(producer));
}

}  // namespace tenon::connect::kafka
