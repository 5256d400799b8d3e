#pragma once

#include <memory>
#include <string>

#include "connect/database/driver.h"

namespace tenon::connect {

struct RowReading {
  Type row;
  Usage usage;
  /// It stands for the file in messages, and a row's number for the line.
  std::string name;
  size_t block_size;
  /// The stream's column for each field. If empty, they are its first ones.
  std::vector<size_t> columns;
};

std::unique_ptr<formats::Reader> read_rows(std::unique_ptr<RowStream> stream, RowReading reading);

}  // namespace tenon::connect
