#include "connect/ldap/directory.h"

#include <fmt/format.h>

#include "connect/ldap/codes.h"
#include "formats/ldif/filter.h"

namespace tenon::connect::ldap {
namespace {

int scope_named(std::string_view name) {
  if (name == "base") return LDAP_SCOPE_BASE;
  if (name == "one") return LDAP_SCOPE_ONELEVEL;
  return name == "sub" ? LDAP_SCOPE_SUBTREE : LDAP_SCOPE_CHILDREN;
}

}  // namespace

Directory::Directory(std::shared_ptr<const plan::Connection> connection, const Context& context)
    : connection_(std::move(connection)), context_(context) {
  std::unique_ptr<Link> link = take_link();
  schema_ = std::make_shared<const Schema>(read_schema(*link));
  give_back(std::move(link));
}

const Schema& Directory::required_schema() const {
  if (!schema_->empty()) return *schema_;
  Failure failure(codes::not_in_schema, fmt::format("`{}` does not show its schema", connection_->name));
  failure.hint = "let this account read the root DSE and the subschema entry; only a source with a shape needs neither";
  throw failure;
}

std::unique_ptr<Link> Directory::take_link() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<Link>(connection_, context_);
  std::unique_ptr<Link> link = std::move(idle_.back());
  idle_.pop_back();
  return link;
}

void Directory::give_back(std::unique_ptr<Link> link) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(link));
}

Query Directory::query_for(const plan::Endpoint& endpoint) const {
  const TextList classes = endpoint.options.texts("classes");
  std::string tests = endpoint.options.text("filter").value_or("");
  if (!schema_->empty()) {
    schema_->check_classes(classes);
    for (const std::string& name : formats::ldif::filter_attributes(tests).value_or(TextList())) schema_->get(name);
  }
  for (const std::string& name : classes) tests += formats::ldif::equality_filter("objectClass", name);
  Query query{.base = endpoint.subject,
              .scope = scope_named(endpoint.options.text("scope").value_or("")),
              .ignores_referrals = endpoint.options.text("referrals") == "ignore"};
  if (!tests.empty()) query.filter = "(&" + tests + ")";
  return query;
}

}  // namespace tenon::connect::ldap
