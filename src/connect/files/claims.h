#pragma once

#include <mutex>
#include <set>
#include <string>

#include "connect/files/output_files.h"

namespace tenon::connect {

/// The files that a run writes whole. Two targets with one file would lose the rows of the first.
class Claims final : public OutputFiles {
 public:
  std::unique_ptr<io::OutputFile> create(const std::string& path, const Options&) override {
    return io::create_output(path);
  }
  bool continues(const std::string&) override { return false; }
  /// Throws a usage error if the file is already claimed, by whatever path.
  void claim(const std::string& path) override;

 private:
  std::mutex mutex_;
  std::set<std::string> files_;
};

}  // namespace tenon::connect
