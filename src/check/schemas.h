#pragma once

#include <map>
#include <string>
#include <vector>

#include "syntax/tree.h"
#include "types/type.h"

namespace tenon::check {

/// Cuts the lazy records of schemas, which may be recursive or vast, to the parts that a script uses.
///
/// That takes two passes. In the first, each lazy record is replaced by a small stand-in, and reading a field of one
/// is counted. In the second, a source has the ordinary records that those counts allow.
class Schemas {
 public:
  /// The row types that formats found, by endpoint, so that no file or schema is read twice.
  std::map<const syntax::Node*, Type> found;

  /// The type that a source has in this pass.
  Type admit(const Type& row);
  /// Ends the first pass, and says whether a second is needed.
  bool start_cutting();

  bool has_stand_in(const Type& type) const;
  /// The type with its lazy records back in place.
  Type reveal(const Type& type) const;
  /// A field of a record, or of the lazy record that it stands in for.
  Type use_field(const Type& record, size_t field);
  /// Uses the fields that `pattern` has.
  void use_like(const Type& type, const Type& pattern);
  /// Uses everything. Gives the name of a record that is too large for that, or else "".
  std::string use_whole(const Type& type);

 private:
  struct Use {
    Type lazy;
    /// For each field, the number of places that read it. No path can pass through it more often.
    std::vector<int> reads;
    bool whole = false;
  };

  Type stand_in(const Type& type);
  bool is_stand_in(const Type& type) const;
  Use* find_use(const Type& type);
  Type cut(const Type& type, bool whole);

  bool cutting_ = false;
  std::map<const void*, std::string> markers_;  ///< The name of a stand-in's only field, by the lazy record's fields.
  std::map<std::string, Use, std::less<>> uses_;
};

/// A target's type with each lazy record cut to the fields that `given` has.
Type cut_to(const Type& target, const Type& given);

}  // namespace tenon::check
