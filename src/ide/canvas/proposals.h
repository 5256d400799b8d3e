#pragma once

#include <string>
#include <vector>

#include "ide/canvas/edit.h"

/// Which links and conversions would make sense.
namespace tenon::ide::canvas {

struct Proposal {
  Part* from;
  Part* to;
  double score;  ///< 1 for the same name, however it is spelled.
  std::string convert;
};

/// The best source below `from`, or anywhere if that is null, for each value below `to` that has no link.
std::vector<Proposal> propose_links(Sheet& sheet, Part* from, Part& to);
/// From 0 to 1. Case, `_` and the like do not count.
double likeness(std::string_view one, std::string_view other);

/// Also true where either type is unknown.
bool fits(const Type& given, const Type& wanted);
/// The ways to make one type of another, the likeliest first.
std::vector<Outcome::Offer> conversions(const Type& given, const Type& wanted);
std::string converted(std::string_view convert, std::string_view expression);

}  // namespace tenon::ide::canvas
