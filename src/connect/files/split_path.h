#pragma once

#include <string>
#include <vector>

#include "base/fault.h"
#include "plan/program.h"
#include "values/value_printer.h"

namespace tenon::connect {

/// A path such as "out/{country}.csv", whose `split:` fields each row fills in.
class SplitPath {
 public:
  explicit SplitPath(const plan::Endpoint& target);

  /// The path of each row. It is empty, and the row has a fault, where a value cannot stand in a file's name.
  std::span<const std::string_view> fill(const Column& rows, Arena& arena, Faults& faults) const;

 private:
  struct Hole {
    std::string text_before;
    std::string name;
    size_t field;
    ValuePrinter printer;
  };

  std::vector<Hole> holes_;
  std::string ending_;
};

}  // namespace tenon::connect
