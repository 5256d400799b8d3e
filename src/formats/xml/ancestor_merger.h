#pragma once

#include <string>
#include <vector>

#include "base/buffer.h"
#include "formats/format.h"

namespace tenon::formats::xml {

/// Takes whole rows that each come with all their ancestors, in pieces after a `piece_mark`, and lets neighbours share
/// the ancestors whose values are the same. What comes before the first mark passes unchanged.
class AncestorMerger final : public io::Output {
 public:
  AncestorMerger(const Spec& spec, size_t ancestors, io::Output& output);

  void write(std::string_view bytes) override;
  /// Ends the last row's ancestors. It does not finish the output.
  void finish() override;

 private:
  size_t find_mark(std::string_view bytes) const;
  void add_row(const std::vector<std::string_view>& pieces);
  void close_down_to(size_t level);

  std::string file_;
  io::Output& output_;
  std::string mark_;  ///< In the target's encoding, like all else here.
  std::vector<std::string> starts_;
  std::vector<std::string> ends_;
  bool has_rows_ = false;
  Buffer merged_;
};

}  // namespace tenon::formats::xml
