#pragma once

#include "functions/site.h"

/// Kernels that are compiled for the values of some of their arguments.
namespace tenon::functions {

struct Specialization {
  struct Part {
    std::string_view name;
    Type type;
    bool is_setting;
  };

  std::vector<Part> arguments;
  Type result;
  /// Its kernel takes only the arguments that are not settings.
  std::function<Kernel(const Settings&)> compiler;
};

Kernel specialize_now(const Specialization& specialization, const Settings& settings);
/// Groups the rows of each block by their settings, and keeps the kernels for later blocks. A mistake in a setting is
/// a fault.
Kernel specialize_in_run(Specialization specialization);

}  // namespace tenon::functions
