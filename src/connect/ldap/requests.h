#pragma once

#include <map>
#include <string>
#include <vector>

#include "connect/ldap/link.h"
#include "connect/ldap/schema.h"
#include "sync/target.h"

namespace tenon::connect::ldap {

struct Change {
  int operation = LDAP_MOD_REPLACE;
  std::string attribute;
  TextList values;
};

/// One write to a directory.
struct Request {
  using Kind = sync::Write::Kind;

  Kind kind = Kind::Insert;
  std::string dn;
  std::vector<Change> changes;
  std::string new_dn;
  bool keeps_old_values = false;

  /// Such as `cannot add "uid=ada,dc=org"`.
  std::string describe_failure() const;
};

/// Adds what a new entry lacks of its classes, and of the values in the first part of its DN.
void complete_entry(const Schema& schema, const TextList& classes, Request& request);

/// Keeps several writes in flight on a link. The server may work on them in any order.
class Pipeline {
 public:
  struct Answer {
    size_t tag;
    Outcome outcome;
  };

  explicit Pipeline(Link& link) : link_(link) {}

  bool empty() const { return tags_.empty() && unsent_.empty(); }
  bool is_full() const;
  void send(const Request& request, size_t tag);
  /// Waits for any one answer.
  Answer take();

 private:
  int send_changes(const Request& request, int& number) const;
  int send_rename(const Request& request, int& number) const;

  Link& link_;
  /// By the number of the request.
  std::map<int, size_t> tags_;
  /// Those whose DN is not one.
  std::vector<size_t> unsent_;
};

}  // namespace tenon::connect::ldap
