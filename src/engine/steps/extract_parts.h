#pragma once

#include <vector>

#include "engine/eval/evaluate.h"
#include "engine/store/row_codec.h"

namespace tenon::engine {

/// What a row brings to an `extract` when it plays one part.
struct Played {
  uint32_t row;
  int64_t time;
  /// The key of the matches that it can join. Empty for the first part, and where a null is in it.
  std::string_view key;
  /// Sized bytes: the packed value, and then its share of each later part's key.
  std::string_view kept;
};

/// Works out the parts of an `extract` for a batch, on many workers at once, and reads what was kept of them.
class ExtractParts {
 public:
  ExtractParts(const plan::Extract& extract, Context& context);

  /// In the order of the rows. Those with a fault may be among them.
  std::span<const Played> play(size_t part, Frame& frame, Faults& faults) const;
  /// The key that the next part must have, given what was kept of this many. Empty if none can match.
  void next_key(std::string_view kept, size_t parts, std::string& key) const;
  /// Binds the parts of these matches. Each is the count of its parts in one byte, and then what was kept.
  void bind(std::span<const char* const> matches, Frame& frame) const;

  std::string signature() const;

 private:
  /// One side of the equalities between a part and an earlier one. It is empty where one of its values is null.
  const std::string_view* key_share(size_t part, size_t earlier, plan::Expr plan::Extract::Equality::*side,
                                    Frame& frame, Faults& faults) const;

  const plan::Extract& extract_;
  Context& context_;
  std::vector<RowCodec> codecs_;
};

}  // namespace tenon::engine
