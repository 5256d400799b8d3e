#include "connect/ldap/ldap_connector.h"

#include <fmt/format.h>

#include "base/secrets.h"
#include "connect/ldap/flow_target.h"
#include "connect/ldap/source.h"
#include "connect/ldap/sync_target.h"

namespace tenon::connect {
namespace {

class LdapConnector final : public Connector {
 public:
  explicit LdapConnector(Context& context) : context_(context) {}

  bool serves(const plan::Endpoint& endpoint) const override { return endpoint.format == "entries"; }

  std::string describe(const plan::Endpoint& endpoint) const override {
    return fmt::format("{} in {}", hide_secrets(endpoint.subject), endpoint.connection->name);
  }

  std::shared_ptr<const plan::Table> look_up(const plan::Endpoint& source, bool /*must_exist*/) override {
    return std::make_shared<const plan::Table>(ldap::describe_entries(*directory_of(source), source));
  }

  std::optional<uint64_t> source_size(const plan::Endpoint& source) override {
    directory_of(source)->query_for(source);
    return std::nullopt;
  }

  std::unique_ptr<formats::Reader> open_source(const plan::Endpoint& source, const Usage& usage) override {
    return ldap::open_entries(directory_of(source), source,
                              {{describe(source), source.options, source.row}, usage, context_.block_size});
  }

  std::unique_ptr<Destination> open_target(const plan::Endpoint& target) override {
    return ldap::open_flow_target(directory_of(target), target);
  }

  std::unique_ptr<sync::Target> open_sync_target(const plan::Endpoint& target) override {
    return ldap::open_sync_target(directory_of(target), target);
  }

  void disconnect() override { directories_.clear(); }

 private:
  std::shared_ptr<ldap::Directory> directory_of(const plan::Endpoint& endpoint) {
    for (const auto& directory : directories_)
      if (directory->connection() == *endpoint.connection) return directory;
    return directories_.emplace_back(std::make_shared<ldap::Directory>(endpoint.connection, context_));
  }

  Context& context_;
  std::vector<std::shared_ptr<ldap::Directory>> directories_;
};

}  // namespace

std::unique_ptr<Connector> make_ldap_connector(Context& context) { return std::make_unique<LdapConnector>(context); }

}  // namespace tenon::connect
