#include "connect/ldap/dn.h"

#include "connect/ldap/library.h"

namespace tenon::connect::ldap {

std::optional<SplitDn> split_dn(std::string_view dn) {
  if (dn.empty() || dn.contains('\0')) return std::nullopt;
  SplitDn split{.rdn = std::string(dn)};
  berval text = berval_of(split.rdn);
  LDAPRDN rdn = nullptr;
  char* end = nullptr;
  if (api().ldap_bv2rdn(&text, &rdn, &end, LDAP_DN_FORMAT_LDAP) != LDAP_SUCCESS || !rdn) return std::nullopt;
  for (LDAPAVA** part = rdn; *part; ++part) {
    split.values.push_back({std::string(view_of((*part)->la_attr)), std::string(view_of((*part)->la_value))});
  }
  api().ldap_rdnfree(rdn);
  split.rdn.resize(static_cast<size_t>(end - split.rdn.data()));
  if (split.rdn.size() == dn.size()) return split;
  split.parent = dn.substr(split.rdn.size() + 1);
  if (split.parent.empty()) return std::nullopt;
  return split;
}

}  // namespace tenon::connect::ldap
