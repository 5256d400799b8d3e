#include "connect/files/sequence_reader.h"

namespace tenon::connect {
namespace {

struct OpenFile {
  formats::ReadSpec spec;
  std::unique_ptr<formats::Reader> reader;
};

class SequenceReader final : public formats::Reader {
 public:
  SequenceReader(std::vector<std::string> paths, formats::ReadSpec spec, const formats::Format& format, Inputs& inputs)
      : paths_(std::move(paths)), spec_(std::move(spec)), format_(format), inputs_(inputs) {}

  std::unique_ptr<formats::BlockReader> make_block_reader() override;

  /// Null after the last file.
  const std::shared_ptr<OpenFile>& current() {
    if (!current_ && next_ < paths_.size()) current_ = open(paths_[next_++]);
    return current_;
  }
  void end_current() { current_.reset(); }

 private:
  std::shared_ptr<OpenFile> open(const std::string& path) {
    auto file = std::make_shared<OpenFile>(OpenFile{spec_});
    file->spec.file = path == "-" ? "standard input" : path;
    file->reader = format_.open_reader(file->spec, inputs_.open(path));
    return file;
  }

  std::vector<std::string> paths_;
  formats::ReadSpec spec_;
  const formats::Format& format_;
  Inputs& inputs_;
  size_t next_ = 0;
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

std::unique_ptr<formats::Reader> read_in_sequence(std::vector<std::string> paths, formats::ReadSpec spec,
                                                  const formats::Format& format, Inputs& inputs) {
  return std::make_unique<SequenceReader>(std::move(paths), std::move(spec), format, inputs);
}

}  // namespace tenon::connect
