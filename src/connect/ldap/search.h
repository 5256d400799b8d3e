#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connect/ldap/link.h"
#include "connect/ldap/schema.h"

namespace tenon::connect::ldap {

struct Query {
  std::string base;
  /// `LDAP_SCOPE_CHILDREN` works with any server.
  int scope = LDAP_SCOPE_BASE;
  std::string filter = "(objectClass=*)";
  /// "dn" gives the DN as a value.
  TextList attributes;
  /// Otherwise a part of the tree that lies on another server is an error.
  bool ignores_referrals = false;
};

struct Entry {
  std::string_view dn;
  /// For each attribute of the query.
  std::vector<std::span<const std::string_view>> values;
};

/// One search, read page by page. It gives every entry with all of its values, or throws.
class Search {
 public:
  Search(Link& link, const Schema& schema, Query query);

  /// Null at the end. It lasts until the next call.
  const Entry* next();

 private:
  /// An attribute of which the server gave only the first values.
  struct Rest {
    size_t place;
    std::string name;
  };

  void request_page(std::string_view cookie);
  int send(const std::string& base, int scope, const std::string& filter, const TextList& attributes,
           LDAPControl* control) const;
  void receive();
  void end_page(const Outcome& outcome);
  void check_reference(const Message& message) const;
  std::string_view read_entry(const Message& message);
  void add_values(std::string_view description, const berval* values);
  size_t place_of(std::string_view description);
  void read_rest(const Rest& rest);
  Failure failure_of(const Outcome& outcome) const;

  Link& link_;
  const Schema& schema_;
  Query query_;
  /// The attributes to ask for, each once, and the place among them of each of the query's.
  TextList names_;
  std::vector<size_t> places_;
  /// By the server's spelling.
  std::map<std::string, size_t, std::less<>> seen_;
  size_t base_depth_ = 0;

  int page_size_ = 500;
  int request_ = 0;
  bool is_first_page_ = true;
  bool has_ended_ = false;
  std::deque<Message> received_;

  /// What the entry points into.
  std::vector<Message> current_;
  std::vector<std::vector<std::string_view>> values_;
  std::vector<Rest> rests_;
  bool saw_range_ = false;
  Entry entry_;
};

/// It is empty if the server does not show it to this account.
Schema read_schema(Link& link);

}  // namespace tenon::connect::ldap
