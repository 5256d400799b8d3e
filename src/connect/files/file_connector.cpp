#include "connect/files/file_connector.h"

#include <filesystem>

#include "connect/files/sequence_reader.h"
#include "connect/files/split_target.h"
#include "connect/files/spool.h"
#include "connect/follow/file_feed.h"
#include "formats/format.h"
#include "io/input_file.h"
#include "io/output_file.h"

namespace tenon::connect {
namespace {

class FileTarget final : public Destination {
 public:
  FileTarget(const formats::Format& format, formats::Spec spec, std::unique_ptr<io::OutputFile> file)
      : spec_(std::move(spec)), file_(std::move(file)), writer_(format.open_writer(spec_, *file_)) {}

  formats::Writer& writer() override { return *writer_; }
  void prepare() override {
    writer_->finish();
    file_->finish();
  }
  void commit() override { file_->commit(); }
  bool is_direct() const override { return file_->is_direct(); }

 private:
  formats::Spec spec_;
  std::unique_ptr<io::OutputFile> file_;
  std::unique_ptr<formats::Writer> writer_;
};

}  // namespace

bool FileConnector::serves(const plan::Endpoint& endpoint) const { return formats::find_format(endpoint.format); }

std::string FileConnector::describe(const plan::Endpoint& endpoint) const {
  return endpoint.path == "-" ? "standard output" : endpoint.path;
}

std::optional<uint64_t> FileConnector::source_size(const plan::Endpoint& source) {
  uint64_t total = 0;
  for (const std::string& path : io::expand_path(source.path)) {
    if (is_stream(path)) return std::nullopt;
    std::error_code error;
    total += std::filesystem::file_size(path, error);
    // Opening it raises the error, in the words that every read uses.
    if (error) io::open_input(path);
  }
  return total;
}

std::unique_ptr<formats::Reader> FileConnector::open_source(const plan::Endpoint& source, const Usage& usage) {
  const formats::Format* format = formats::find_format(source.format);
  const formats::ReadSpec spec{{"", source.options, source.row}, usage, context_.block_size};
  auto open_next = [this, paths = io::expand_path(source.path), next = size_t{0}](formats::ReadSpec& file) mutable {
    if (next == paths.size()) return std::unique_ptr<io::Input>();
    file.file = paths[next] == "-" ? "standard input" : paths[next];
    return inputs_.open(paths[next++]);
  };
  return read_in_sequence(*format, spec, std::move(open_next));
}

std::unique_ptr<Feed> FileConnector::open_feed(const plan::Endpoint& source, const Usage& usage,
                                               std::string_view position) {
  return follow_files(*formats::find_format(source.format),
                      {{source.path, source.options, source.row}, usage, context_.block_size}, position, context_);
}

std::unique_ptr<Destination> FileConnector::open_target(const plan::Endpoint& target, OutputFiles& files) {
  const formats::Format& format = *formats::find_format(target.format);
  if (target.options.has("split")) return open_split_target(format, target, files);
  const bool continues = files.continues(target.path);
  std::unique_ptr<io::OutputFile> file = files.create(target.path, target.options);
  if (!file->is_direct()) files.claim(target.path);
  if (target.path == "-" && &files == &claims_ && std::exchange(writes_standard_output_, true)) {
    file = spool(std::move(file), context_.temporary_folder);
  }
  return std::make_unique<FileTarget>(format, formats::Spec{describe(target), target.options, target.row, continues},
                                      std::move(file));
}

}  // namespace tenon::connect
