#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/code.h"

namespace tenon {

/// Why one row of a block is a bad record. A bad row is a mark: work on the other rows goes on.
struct Fault {
  uint32_t row = 0;
  Code code;
  std::string message;  ///< Holds the value: `"12x" is not an int`.
  std::string field;    ///< Such as "customer.name", where one field is to blame.
  std::string trace;    ///< The places in the script, outermost first. The engine fills it.
};

/// In any order of rows. Where a row has several, the one added first counts.
using Faults = std::vector<Fault>;

/// A user's value for a message: in double quotes, with control characters escaped, and cut if it is long.
std::string quote_value(std::string_view text);

enum class ExitStatus : uint8_t { Done = 0, Failed = 1, Usage = 2, Refused = 3 };

/// Thrown for what ends a whole command, as opposed to one row.
struct Failure : std::exception {
  Failure(Code code, std::string message, std::string file = {}, int64_t line = 0);
  const char* what() const noexcept override { return message.c_str(); }

  Code code;
  std::string message;
  std::string file;  ///< The data file, if one is to blame.
  int64_t line = 0;  ///< From 1; 0 if unknown.
  std::string field;
  std::string trace;
  std::string hint;
  ExitStatus status = ExitStatus::Failed;
  /// A server is down, say. A following run then tries again from its last checkpoint.
  bool may_pass = false;
};

}  // namespace tenon
