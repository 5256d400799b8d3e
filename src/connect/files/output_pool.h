#pragma once

#include <deque>
#include <memory>
#include <string>

#include "connect/files/output_files.h"

namespace tenon::connect {

/// Any number of output files that share one budget of memory, so that rows which alternate between thousands of
/// them are still written in large pieces. For one thread at a time.
class OutputPool {
 public:
  OutputPool(OutputFiles& maker, const Options& options) : maker_(maker), options_(options) {}

  /// Nothing is created on disk before its first bytes leave memory.
  class File final : public io::Output {
   public:
    File(OutputPool& pool, std::string path) : pool_(pool), path_(std::move(path)) {}

    void write(std::string_view bytes) override;
    void finish() override;
    void commit() { file_->commit(); }

   private:
    friend class OutputPool;
    void flush(std::string_view more = {});

    OutputPool& pool_;
    std::string path_;
    std::string held_;
    std::unique_ptr<io::OutputFile> file_;
  };

  File& add(std::string path) { return files_.emplace_back(*this, std::move(path)); }

 private:
  OutputFiles& maker_;
  const Options& options_;
  std::deque<File> files_;
  size_t held_bytes_ = 0;
};

}  // namespace tenon::connect
