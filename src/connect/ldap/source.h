#pragma once

#include <memory>

#include "connect/ldap/directory.h"
#include "formats/format.h"

namespace tenon::connect::ldap {

/// The row of a source with no shape: `dn`, and what its classes allow.
plan::Table describe_entries(const Directory& directory, const plan::Endpoint& source);

std::unique_ptr<formats::Reader> open_entries(std::shared_ptr<Directory> directory, const plan::Endpoint& source,
                                              formats::ReadSpec spec);

}  // namespace tenon::connect::ldap
