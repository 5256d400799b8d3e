#pragma once

#include <memory>
#include <string>

#include "io/output_file.h"
#include "types/options.h"

namespace tenon::connect {

/// How the files of targets come to be: whole, or a piece at a time.
class OutputFiles {
 public:
  virtual ~OutputFiles() = default;
  /// `options` are the target's.
  virtual std::unique_ptr<io::OutputFile> create(const std::string& path, const Options& options) = 0;
  /// Whether what is written next follows earlier rows, and so needs no header.
  virtual bool continues(const std::string& path) = 0;
  /// Says that a target will write the file.
  virtual void claim(const std::string& path) = 0;
};

}  // namespace tenon::connect
