#include "plan/program.h"

#include <fmt/format.h>

namespace tenon::plan {

const Type& origin_type() {
  static const Type type =
      Type::record({{"source", Kind::Text}, {"file", Kind::Text}, {"line", Kind::Int}, {"record", Kind::Text}});
  return type;
}

std::string trace_of(const Flow& flow) {
  return fmt::format("{} {} ({})", flow.sync ? "sync" : "flow", flow.name, flow.at.to_string());
}

std::string trace_of(const Global& global) {
  return global.made_for.empty() ? fmt::format("let {} ({})", global.name, global.at.to_string()) : global.made_for;
}

const Type& reject_type() {
  static const Type type = [] {
    std::vector<Field> fields = origin_type().fields();
    for (const char* name :
         {"message_category", "message_code", "message_level", "error_type", "error_message", "error_trace"}) {
      fields.push_back({name, Kind::Text});
    }
    return Type::record(std::move(fields));
  }();
  return type;
}

}  // namespace tenon::plan
