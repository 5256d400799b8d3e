#pragma once

#include "sql/translate.h"

namespace tenon::run {

/// A flow cut in two: a SELECT for its first steps, and the flow that reads that and does the rest.
struct SplitFlow {
  sql::Selection selection;
  /// Its first step reads a source that `install` has yet to name.
  plan::Flow rest;
};

/// `steps` counts the `map` as one more. Throws a `Refusal`.
SplitFlow split_flow(const plan::Program& program, const plan::Flow& flow, size_t steps, const sql::Settings& settings);
/// For steps that only filter the first source. The rest gets that source's rows whole, as rejects and `origin` need.
SplitFlow split_after_filters(const plan::Program& program, const plan::Flow& flow, size_t steps,
                              const sql::Settings& settings);

/// Puts the rest in the flow's place, and adds the SELECT as a source with the name given.
void install(SplitFlow split, plan::Program& program, size_t flow, const std::string& name,
             std::shared_ptr<const plan::Connection> connection);

}  // namespace tenon::run
