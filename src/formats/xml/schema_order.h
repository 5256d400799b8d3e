#pragma once

#include "formats/xml/document_plan.h"

namespace tenon::formats::xml {

/// Gives the plan the namespaces and the order of `xsd:`, and adds a problem for each field that the schema lacks or
/// that it requires in vain.
void follow_schema(const Spec& spec, DocumentPlan& plan);

}  // namespace tenon::formats::xml
