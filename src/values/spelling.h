#pragma once

#include <optional>
#include <string>
#include <vector>

#include "types/type.h"
#include "values/time_format.h"
#include "values/time_zone.h"

namespace tenon {

/// The options that say how a file spells one scalar type, compiled.
struct Spelling {
  /// `endpoint` holds the defaults. Throws a `Failure` for what `spelling_problems` finds.
  static Spelling of(const Type& type, bool for_reading, const Options& endpoint);

  std::vector<TimeFormat> formats;
  std::optional<TimeZone> zone;
  Ambiguous ambiguous = Ambiguous::Refuse;
  std::optional<int> year;

  std::optional<std::string> decimal;
  std::optional<std::string> thousands;  ///< "" for no grouping.
  bool implied = false;

  TextList nulls;
};

/// "an int", "a date" and so on.
std::string with_article(Kind kind);

}  // namespace tenon
