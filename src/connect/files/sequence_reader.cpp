#include "connect/files/sequence_reader.h"

namespace tenon::connect {
namespace {

struct OpenFile {
  formats::ReadSpec spec;
  std::unique_ptr<formats::Reader> reader;
};

class SequenceReader final : public formats::Reader {
 public:
  SequenceReader(const formats::Format& format, formats::ReadSpec spec, OpenNext open_next)
      : format_(format), spec_(std::move(spec)), open_next_(std::move(open_next)) {}

  std::unique_ptr<formats::BlockReader> make_block_reader() override;

  /// Null after the last file.
  const std::shared_ptr<OpenFile>& current() {
    if (!current_) current_ = open();
    return current_;
  }
  void end_current() { current_.reset(); }

 private:
  std::shared_ptr<OpenFile> open() {
    auto file = std::make_shared<OpenFile>(OpenFile{spec_});
    std::unique_ptr<io::Input> input = open_next_(file->spec);
    if (!input) return nullptr;
    file->reader = format_.open_reader(file->spec, std::move(input));
    return file;
  }

  const formats::Format& format_;
  formats::ReadSpec spec_;
  OpenNext open_next_;
  std::shared_ptr<OpenFile> current_;
};

class SequenceBlockReader final : public formats::BlockReader {
 public:
  explicit SequenceBlockReader(SequenceReader& sequence) : sequence_(sequence) {}

  bool fetch() override {
    for (; sequence_.current(); sequence_.end_current()) {
      if (file_ != sequence_.current()) {
        blocks_.reset();
        file_ = sequence_.current();
        blocks_ = file_->reader->make_block_reader();
      }
      if (blocks_->fetch()) return true;
    }
    return false;
  }

  formats::Decoded decode(Arena& arena) override { return blocks_->decode(arena); }
  formats::Origins origins(Arena& arena) override { return blocks_->origins(arena); }

 private:
  SequenceReader& sequence_;
  std::shared_ptr<OpenFile> file_;
  std::unique_ptr<formats::BlockReader> blocks_;
};

std::unique_ptr<formats::BlockReader> SequenceReader::make_block_reader() {
  return std::make_unique<SequenceBlockReader>(*this);
}

}  // namespace

std::unique_ptr<formats::Reader> read_in_sequence(const formats::Format& format, formats::ReadSpec spec,
                                                  OpenNext open_next) {
  return std::make_unique<SequenceReader>(format, std::move(spec), std::move(open_next));
}

}  // namespace tenon::connect
