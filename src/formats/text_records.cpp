#include "formats/text_records.h"

#include "base/codes.h"
#include "simd/scan.h"

namespace tenon::formats {

int64_t LineCounter::line_at(const char* place) {
  return line_ += static_cast<int64_t>(simd::count_line_ends({std::exchange(counted_, place), place}));
}

void refuse_problems(const std::vector<OptionProblem>& problems, const Spec& spec) {
  if (problems.empty()) return;
  Failure failure(codes::wrong_usage, problems.front().message, spec.file);
  failure.hint = problems.front().hint;
  failure.status = ExitStatus::Usage;
  throw failure;
}

}  // namespace tenon::formats
