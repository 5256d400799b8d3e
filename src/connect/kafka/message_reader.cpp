#include <fmt/format.h>
#include <charconv>

#include "connect/kafka/messages.h"
#include "values/value_reader.h"

namespace tenon::connect::kafka {
namespace {

class TextInput final : public io::Input {
 public:
  explicit TextInput(std::string_view text) : rest_(text) {}

  size_t read(char* into, size_t capacity) override {
    const size_t count = rest_.copy(into, capacity);
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

struct OpenMessages {
  std::unique_ptr<Messages> messages;
  std::unique_ptr<formats::Reader> reader;
};

struct MessageReader final : formats::Reader {
  MessageReader(const plan::Endpoint& source, const MessageFormat& messages, formats::ReadSpec read,
                std::function<std::unique_ptr<Messages>()> give)
      : topic(source), format(messages), spec(std::move(read)), next(std::move(give)) {
    if (!format.key) return;
    const Field& field = topic.row.fields()[*format.key];
    keys.emplace(field.type, field.name, topic.options);
  }

  std::unique_ptr<formats::BlockReader> make_block_reader() override;

  /// False if there are no more messages.
  bool open() {
    if (current) return true;
    std::unique_ptr<Messages> messages = next();
    if (!messages) return false;
    tombstones += messages->tombstones;
    auto reader = format.format.open_reader(spec, std::make_unique<TextInput>(messages->text.view()));
    current = std::make_shared<OpenMessages>(OpenMessages{std::move(messages), std::move(reader)});
    return true;
  }

  const plan::Endpoint& topic;
  const MessageFormat& format;
  formats::ReadSpec spec;
  std::function<std::unique_ptr<Messages>()> next;
  std::optional<ValueReader> keys;
  std::shared_ptr<OpenMessages> current;
  size_t tombstones = 0;
};

/// Puts partitions and offsets in place of the format's file and lines.
class MessageBlock final : public formats::BlockReader {
 public:
  explicit MessageBlock(MessageReader& reader) : reader_(reader) {}

  bool fetch() override try {
    for (; reader_.open(); reader_.current.reset()) {
      if (open_ != reader_.current) {
        block_.reset();
        open_ = reader_.current;
        block_ = open_->reader->make_block_reader();
      }
      if (!block_->fetch()) continue;
      tombstones_ = std::exchange(reader_.tombstones, 0);
      return true;
    }
    return false;
  } catch (Failure& failure) {
    locate(failure);
    throw;
  }

  formats::Decoded decode(Arena& arena) override {
    formats::Decoded decoded = block_->decode(arena);
    rows_ = decoded.rows ? decoded.rows->size : 0;
    decoded.skipped += tombstones_;
    if (rows_ > 0 && (reader_.keys || !messages().unreadable.empty())) {
      const std::span indexes = message_indexes(block_->origins(arena), arena);
      add_faults(indexes, decoded.faults);
      if (reader_.keys) add_keys(indexes, decoded, arena);
    } else if (reader_.keys) {
      decoded.rows = nullptr;
    }
    for (std::string& warning : decoded.warnings) locate(warning);
    try {
      if (decoded.failure) std::rethrow_exception(decoded.failure);
    } catch (Failure& failure) {
      locate(failure);
      decoded.failure = std::make_exception_ptr(failure);
    }
    return decoded;
  }

  formats::Origins origins(Arena& arena) override {
    const formats::Origins in_text = block_->origins(arena);
    auto* offsets = arena.allocate<int64_t>(rows_);
    auto* records = arena.allocate<std::string_view>(rows_);
    auto* files = arena.allocate<std::string_view>(rows_);
    for (size_t row = 0; const size_t index : message_indexes(in_text, arena)) {
      const auto unreadable = messages().unreadable.find(index);
      offsets[row] = messages().places[index].offset;
      records[row] =
          unreadable == messages().unreadable.end() ? in_text.records[row] : arena.copy(unreadable->second.record);
      files[row++] = name_of(messages().places[index].partition);
    }
    return {reader_.topic.subject, offsets, records, files};
  }

 private:
  const Messages& messages() const { return *open_->messages; }

  std::span<size_t> message_indexes(const formats::Origins& in_text, Arena& arena) const {
    const std::span indexes(arena.allocate<size_t>(rows_), rows_);
    for (size_t row = 0, last = 0; row < rows_; ++row)
      indexes[row] = last = messages().index_at(in_text.lines[row], last);
    return indexes;
  }

  /// They go first, since a row's first fault is the one that counts.
  void add_faults(std::span<const size_t> indexes, Faults& faults) const {
    Faults first;
    for (uint32_t row = 0; row < rows_; ++row) {
      const auto found = messages().unreadable.find(indexes[row]);
      if (found != messages().unreadable.end()) first.emplace_back(found->second.fault).row = row;
    }
    faults.insert(faults.begin(), first.begin(), first.end());
  }

  void add_keys(std::span<const size_t> indexes, formats::Decoded& decoded, Arena& arena) const {
    auto* texts = arena.allocate<std::string_view>(rows_);
    auto* nulls = arena.allocate<uint8_t>(rows_);
    for (size_t row = 0; row < rows_; ++row) {
      const Messages::Place& place = messages().places[indexes[row]];
      nulls[row] = place.key_size < 0;
      texts[row] = nulls[row] ? empty_text : messages().keys.view().substr(place.key_begin, place.key_size);
    }
    const Column& values = *decoded.rows;
    const size_t key = *reader_.format.key;
    Column& rows = make_record(arena, rows_, values.field_count + 1);
    for (size_t field = 0; field < values.field_count; ++field)
      rows.fields[field + (field >= key)] = values.find_field(field);
    rows.fields[key] = &reader_.keys->read(make_column(arena, rows_, texts, nulls), arena, decoded.faults);
    decoded.rows = &rows;
  }

  const std::string& name_of(int32_t partition) {
    std::string& name = names_[partition];
    if (name.empty()) name = fmt::format("{}[{}]", reader_.topic.subject, partition);
    return name;
  }

  void locate(Failure& failure) {
    if (failure.line == 0 || !open_ || messages().places.empty()) return;
    const Messages::Place& place = messages().places[messages().index_at(failure.line)];
    failure.file = name_of(place.partition);
    failure.line = place.offset;
  }

  /// The format knows no file, so its warning starts with ":LINE".
  void locate(std::string& warning) {
    int64_t line = 0;
    const char* rest = std::from_chars(warning.data() + 1, warning.data() + warning.size(), line).ptr;
    const Messages::Place& place = messages().places[messages().index_at(line)];
    warning = fmt::format("{}:{}{}", name_of(place.partition), place.offset, rest);
  }

  MessageReader& reader_;
  std::shared_ptr<OpenMessages> open_;
  std::unique_ptr<formats::BlockReader> block_;
  std::map<int32_t, std::string> names_;
  size_t rows_ = 0;
  size_t tombstones_ = 0;
};

std::unique_ptr<formats::BlockReader> MessageReader::make_block_reader() {
  return std::make_unique<MessageBlock>(*this);
}

}  // namespace

std::unique_ptr<formats::Reader> read_messages(const plan::Endpoint& topic, const MessageFormat& format,
                                               const Usage& usage, size_t block_size,
                                               std::function<std::unique_ptr<Messages>()> next) {
  return std::make_unique<MessageReader>(
      topic, format, formats::ReadSpec{format.spec, format.key ? Usage::whole() : usage, block_size}, std::move(next));
}

}  // namespace tenon::connect::kafka
