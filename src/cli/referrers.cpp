#include "cli/referrers.h"

#include "cli/terminal.h"

namespace tenon::cli {

std::vector<Parameter> referrer_parameters() {
  return {{"NAME", Arity::One, "A function: `tidy` if it is local or built in, `cleanup::tidy` in a library"},
          {"DIR", Arity::Optional, "Where to look (default: the current folder)"},
          json_parameter()};
}

Record record_of(const ide::Referrer& referrer) {
  return {{"project", referrer.project},
          {"script", referrer.at.file->path()},
          {"flow", referrer.flow},
          {"function", referrer.function},
          {"step", referrer.step},
          {"line", int64_t{referrer.at.line()}},
          {"column", int64_t{referrer.at.file->column_of(referrer.at.span.begin)}},
          {"comment", referrer.comment}};
}

std::vector<std::string> cells_of(const ide::Referrer& referrer) {
  return {referrer.project, referrer.at.to_string(),
          referrer.function.empty() ? referrer.flow : referrer.function + "()", referrer.step};
}

ExitStatus report_gaps(const ide::CallGraph& graph) {
  const std::vector<Failure> gaps = graph.gaps();
  if (gaps.empty()) return ExitStatus::Done;
  for (const Failure& gap : gaps) print_failure(gap);
  print_message("There may be more uses in what could not be read.");
  return ExitStatus::Failed;
}

}  // namespace tenon::cli
