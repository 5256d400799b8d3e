#pragma once

#include <ldap.h>
#include <ldap_schema.h>

#include <string_view>

#include "connect/shared_library.h"

namespace tenon::connect::ldap {

/// What Tenon calls in libldap and liblber.
struct Library {
  SharedLibrary library{LDAP_VENDOR_VERSION < 20600 ? "libldap-2.5.so.0" : "libldap.so.2", "libldap-2.5-0"};

  TENON_IMPORT(ber_free);
  TENON_IMPORT(ber_memfree);
  TENON_IMPORT(ber_memvfree);
  TENON_IMPORT(ber_pvt_opt_on);
  TENON_IMPORT(ber_sockbuf_add_io);
  TENON_IMPORT(ber_sockbuf_io_readahead);
  TENON_IMPORT(ldap_add_ext);
  TENON_IMPORT(ldap_attributetype_free);
  TENON_IMPORT(ldap_bv2rdn);
  TENON_IMPORT(ldap_connect);
  TENON_IMPORT(ldap_control_find);
  TENON_IMPORT(ldap_control_free);
  TENON_IMPORT(ldap_controls_free);
  TENON_IMPORT(ldap_create_page_control);
  TENON_IMPORT(ldap_delete_ext);
  TENON_IMPORT(ldap_err2string);
  TENON_IMPORT(ldap_free_urldesc);
  TENON_IMPORT(ldap_get_attribute_ber);
  TENON_IMPORT(ldap_get_dn_ber);
  TENON_IMPORT(ldap_get_option);
  TENON_IMPORT(ldap_initialize);
  TENON_IMPORT(ldap_install_tls);
  TENON_IMPORT(ldap_modify_ext);
  TENON_IMPORT(ldap_msgfree);
  TENON_IMPORT(ldap_msgid);
  TENON_IMPORT(ldap_msgtype);
  TENON_IMPORT(ldap_objectclass_free);
  TENON_IMPORT(ldap_parse_pageresponse_control);
  TENON_IMPORT(ldap_parse_reference);
  TENON_IMPORT(ldap_parse_result);
  TENON_IMPORT(ldap_rdnfree);
  TENON_IMPORT(ldap_rename);
  TENON_IMPORT(ldap_result);
  TENON_IMPORT(ldap_sasl_bind);
  TENON_IMPORT(ldap_search_ext);
  TENON_IMPORT(ldap_set_option);
  TENON_IMPORT(ldap_start_tls);
  TENON_IMPORT(ldap_str2attributetype);
  TENON_IMPORT(ldap_str2objectclass);
  TENON_IMPORT(ldap_unbind_ext);
  TENON_IMPORT(ldap_url_parse);
};

/// Loads it on the first call.
inline const Library& api() {
  static const Library loaded;
  return loaded;
}

inline std::string_view view_of(const berval& value) { return {value.bv_val, value.bv_len}; }
/// For an argument that the library only reads.
inline berval berval_of(std::string_view text) { return {text.size(), const_cast<char*>(text.data())}; }

}  // namespace tenon::connect::ldap
