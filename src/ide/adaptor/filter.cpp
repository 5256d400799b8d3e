#include <fmt/ranges.h>

#include "ide/adaptor/callbacks.h"

namespace tenon::ide::adaptor {

void add_filter(Chain& chain, const Element& callback) {
  chain.make_room();
  std::map<const Record*, std::vector<std::string>> conditions;
  std::vector<std::string> names;
  for (const Element& test : callback.children[0].children) {
    const Record& record = chain.find(test, "source");
    conditions[&record].push_back(condition_of(test, record, chain.value_of(record)));
    if (conditions[&record].size() > 1)
      chain.script->note(test, "a record that a filter has several conditions for passes if it meets any");
    if (test.has("conditionName")) names.push_back(as_name(test.get("conditionName")));
  }
  std::vector<std::string> terms;
  for (const auto& [record, alternatives] : conditions) {
    const std::string any = fmt::to_string(fmt::join(alternatives, " or "));
    terms.push_back(chain.records.size() == 1 ? any : fmt::format("{} is null or {}", chain.value_of(*record), any));
  }
  const std::string condition = terms.size() == 1 ? terms[0] : fmt::format("({})", fmt::join(terms, ") and ("));
  chain.steps.push_back(fmt::format("{}: where {}{}{}", as_name(callback.get("name")), condition,
                                    names.empty() ? "" : " // ", fmt::join(names, ", ")));
}

}  // namespace tenon::ide::adaptor
