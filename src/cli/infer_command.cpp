#include "cli/data_options.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

ExitStatus infer(const Arguments& arguments) {
  run::Session session(check::Purpose::Run);
  print_data(run::declare_source(infer_input(arguments.get("FILE"), arguments, session)));
  return ExitStatus::Done;
}

}  // namespace

Command infer_command() {
  return {
      .name = "infer",
      .summary = "Read a data file, and print the source that describes it",
      .parameters = with_data_parameters({{"FILE", Arity::One, "The data file; - is standard input"}}),
      .examples = {"tenon infer orders.csv >orders.tenon", "tenon infer feed.json --each data/items"},
      .run = infer,
  };
}

}  // namespace tenon::cli
