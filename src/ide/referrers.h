#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ide/call_graph.h"

namespace tenon::ide {

/// One use of a function. What does not apply is "".
struct Referrer {
  std::string project;   ///< The name of the project's folder.
  Location at;           ///< The name in the call.
  std::string flow;      ///< Or sync.
  std::string function;  ///< The full name of the function that holds the call.
  std::string step;      ///< Its label, or else its keyword.
  std::string comment;   ///< The doc comment of the call, or of the field or step around it.
};

Referrer describe_call(const CallSite& site);

/// The calls of "name" or "prefix::name" in the graph's folder. It may be a built-in. Throws a usage error for a name
/// that nothing defines or calls.
std::vector<Referrer> find_referrers(const CallGraph& graph, std::string_view full_name);

/// A call through which a change of some function is felt.
struct Impact {
  Referrer referrer;             ///< Its `flow` is the one that is affected, which may read the one with the call.
  std::vector<std::string> via;  ///< The functions between the call and the changed one, outermost first.
  std::string field;             ///< The field of the flow's output.
  bool decides_rows = false;     ///< It is in a condition, key or limit, and so bears on all fields.
};

/// Every call that leads to the function, once for each field that it reaches.
std::vector<Impact> find_impact(const CallGraph& graph, std::string_view full_name);

}  // namespace tenon::ide
