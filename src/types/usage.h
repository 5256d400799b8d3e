#pragma once

#include <cstddef>
#include <vector>

namespace tenon {

/// Which parts of a value anything reads. A list's usage describes its items, so a used list with no used field is
/// read only for its length.
class Usage {
 public:
  /// Nothing is read.
  Usage() = default;
  static Usage whole();
  /// Only whether it is null, and the length of a list.
  static Usage outline();
  static Usage of_field(size_t index, Usage inner);

  bool used() const { return used_; }
  bool is_whole() const { return whole_; }
  const Usage& field(size_t index) const;
  void add(const Usage& other);

 private:
  bool used_ = false;
  bool whole_ = false;
  std::vector<Usage> fields_;
};

}  // namespace tenon
