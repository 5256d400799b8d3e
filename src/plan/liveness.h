#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "plan/program.h"
#include "types/usage.h"

namespace tenon::plan {

/// A value, and the parts of it that are still to be read.
struct Needed {
  Type type;
  Usage usage;
};

using LiveSlots = std::map<Slot, Needed>;

/// What a run of some flows reads of each source, list and name, so that steps which hold rows keep nothing else.
class Liveness {
 public:
  Liveness(const Program& program, const std::vector<size_t>& written_flows);

  const Usage& of_source(size_t source) const { return sources_[source]; }
  /// For any expression that gives a list.
  const Usage& of_items(const Expr& list) const { return items_.at(&list); }
  /// Only for the steps that hold rows or may wait for a global.
  const LiveSlots& before(const Step& step) const { return steps_.at(&step).before; }
  const LiveSlots& after(const Step& step) const { return steps_.at(&step).after; }
  const LiveSlots& before_map(const Expr& query) const { return maps_.at(&query); }

 private:
  struct Around {
    LiveSlots before;
    LiveSlots after;
  };

  void need(const Expr& expression, Usage usage, LiveSlots& live);
  void need_steps(const std::vector<Step>& steps, LiveSlots& live);
  void need_step(const Step& step, LiveSlots& live);
  void need_join(const Join& join, LiveSlots& live);
  void need_group(const Group& group, LiveSlots& live);

  std::vector<Usage> sources_;
  std::vector<Usage> flows_;
  std::vector<Usage> globals_;
  std::unordered_map<const Expr*, Usage> items_;
  std::unordered_map<const Step*, Around> steps_;
  std::unordered_map<const Expr*, LiveSlots> maps_;
};

/// What the slot of a `Group::Aggregate` holds: `{ value: T, fault: bytes }`.
Type aggregate_slot_type(const Type& result);

}  // namespace tenon::plan
