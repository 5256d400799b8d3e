#pragma once

#include <exception>
#include <new>

#include "base/fault.h"
#include "cli/codes.h"

namespace tenon::cli {

/// In a `catch` block: the exception as a `Failure`.
inline Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {codes::out_of_memory, "the machine has no more memory to give"};
  } catch (const std::exception& error) {
    return {codes::unexpected, error.what()};
  }
}

}  // namespace tenon::cli
