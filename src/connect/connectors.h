#pragma once

#include <memory>
#include <vector>

#include "connect/connector.h"
#include "connect/database/database_connector.h"
#include "connect/files/file_connector.h"

namespace tenon::connect {

/// One connector of each kind, for one script. It outlives the readers and destinations that they open.
class Connectors {
 public:
  Connectors();

  Context& context() { return context_; }
  FileConnector& files() { return *files_; }
  Connector& of(const plan::Endpoint& endpoint);
  DatabaseConnector& databases() { return *databases_; }
  /// Each calls that of every connector.
  void confirm();
  void disconnect();

 private:
  Context context_;
  std::vector<std::unique_ptr<Connector>> all_;
  FileConnector* files_;
  DatabaseConnector* databases_ = nullptr;
};

}  // namespace tenon::connect
