#include "connect/connectors.h"

#include <stdexcept>

#include "connect/kafka/kafka_connector.h"
#include "connect/ldap/ldap_connector.h"

namespace tenon::connect {

Connectors::Connectors() {
  all_.push_back(make_ldap_connector(context_));
  auto files = std::make_unique<FileConnector>(context_);
  files_ = files.get();
  all_.push_back(std::move(files));
  auto databases = std::make_unique<DatabaseConnector>(context_);
  databases_ = databases.get();
  all_.push_back(std::move(databases));
  all_.push_back(make_kafka_connector(context_));
}

void Connectors::confirm() {
  for (const auto& connector : all_) connector->confirm();
}

void Connectors::disconnect() {
  for (const auto& connector : all_) connector->disconnect();
}

Connector& Connectors::of(const plan::Endpoint& endpoint) {
  for (const auto& connector : all_)
    if (connector->serves(endpoint)) return *connector;
  throw std::logic_error("no connector serves " + endpoint.format);
}

}  // namespace tenon::connect
