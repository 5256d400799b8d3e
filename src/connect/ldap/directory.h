#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "connect/ldap/link.h"
#include "connect/ldap/schema.h"
#include "connect/ldap/search.h"

namespace tenon::connect::ldap {

/// One `ldap` connection of a script: the server's schema, and the links that are not in use.
///
/// Each source and target has a link to itself, since OpenLDAP keeps one paged search for each.
class Directory {
 public:
  Directory(std::shared_ptr<const plan::Connection> connection, const Context& context);

  const plan::Connection& connection() const { return *connection_; }
  /// Empty if the server hides it.
  const std::shared_ptr<const Schema>& schema() const { return schema_; }
  /// Throws if the server hides it.
  const Schema& required_schema() const;

  std::unique_ptr<Link> take_link();
  /// Only one with no answer outstanding may come back.
  void give_back(std::unique_ptr<Link> link);

  /// For the entries of an endpoint. Throws where its classes or filter name what the schema lacks, for which a server
  /// would silently find nothing.
  Query query_for(const plan::Endpoint& endpoint) const;

 private:
  std::shared_ptr<const plan::Connection> connection_;
  const Context& context_;
  std::shared_ptr<const Schema> schema_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Link>> idle_;
};

}  // namespace tenon::connect::ldap
