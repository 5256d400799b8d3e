#pragma once

#include <memory>

#include "engine/steps/operator.h"
#include "engine/steps/saved_step.h"
#include "engine/steps/step_setting.h"

/// The steps that hold rows only until event time has passed them, and so can work on input that never ends.
namespace tenon::engine {

class StreamStep : public Link, public SavedStep {
 public:
  using Link::Link;
};

std::unique_ptr<StreamStep> make_extract(const plan::Extract& extract, const StepSetting& setting, Warn warn,
                                         Operator& next);
std::unique_ptr<StreamStep> make_window(const plan::Group& group, const StepSetting& setting, Operator& next);

}  // namespace tenon::engine
