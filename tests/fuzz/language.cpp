#include "support/input.h"
#include "syntax/formatter.h"
#include "syntax/parser.h"

void tenon::fuzz::test_one(std::string_view input) {
  const auto tree = syntax::parse({"input.tenon", std::string(input)});
  const std::string formatted = syntax::format(*tree);
  const auto again = syntax::parse({"input.tenon", formatted});
  expect_same("formatting makes no mistake", has_errors(tree->diagnostics()) ? "wrong" : "right",
              has_errors(again->diagnostics()) ? "wrong" : "right");
  expect_same("formatting settles at once", formatted, syntax::format(*again));
}
