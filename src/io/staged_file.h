#pragma once

#include <filesystem>
#include <string>

#include "io/descriptor.h"
#include "io/output_file.h"

namespace tenon::io {

/// A regular file that is written beside its place and then renamed into it. Where the system allows it has no name
/// until then, so that even `kill -9` leaves nothing.
class StagedFile final : public OutputFile {
 public:
  explicit StagedFile(std::string path);
  ~StagedFile() override;

  void write(std::string_view bytes) override;
  void finish() override {}
  void commit() override;
  bool is_direct() const override { return false; }

 private:
  void open_unnamed();
  void create_named();
  void take_attributes(int file) const;
  std::filesystem::path hidden_name() const;

  std::string path_;
  std::filesystem::path destination_;  ///< With symbolic links followed.
  std::filesystem::path folder_;       ///< The nearest that exists.
  Descriptor unnamed_;
  /// Where the bytes are, if they have a name. Such a file is open only during a write.
  std::filesystem::path temporary_;
};

}  // namespace tenon::io
