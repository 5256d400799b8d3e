#pragma once

#include <memory>

#include "engine/steps/operator.h"
#include "engine/steps/step_setting.h"

/// The steps of a flow that hold rows, in memory while they fit in the step's room and else on disk.
namespace tenon::engine {

std::unique_ptr<Operator> make_order(const plan::Order& order, const StepSetting& setting, Operator& next);
std::unique_ptr<Operator> make_distinct(const plan::Distinct& distinct, const StepSetting& setting, Operator& next);
std::unique_ptr<Operator> make_group(const plan::Group& group, const StepSetting& setting, Operator& next);

/// Takes the left rows, once the right input has finished.
class HashJoin : public Link {
 public:
  using Link::Link;
  /// Takes batches in which the join's name is bound.
  virtual Operator& right_input() = 0;
  virtual const bool& is_built() const = 0;
};

/// `right` is what is read of the right input's items.
std::unique_ptr<HashJoin> make_hash_join(const plan::Join& join, const Usage& right, const StepSetting& setting,
                                         Operator& next);

}  // namespace tenon::engine
