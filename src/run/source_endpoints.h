#pragma once

#include "engine/engine.h"
#include "run/session.h"

namespace tenon::run {

/// Gives the engine a program's real sources. A subclass says where the rows go.
class SourceEndpoints : public engine::Endpoints {
 public:
  SourceEndpoints(const plan::Program& program, Session& session) : program_(program), session_(session) {}

  std::unique_ptr<formats::Reader> open_source(size_t source, const Usage& usage) override {
    const plan::Endpoint& endpoint = program_.sources[source].endpoint;
    return session_.connectors.of(endpoint).open_source(endpoint, usage);
  }

  void warn(const std::string& message) override {
    if (const auto& warn = session_.connectors.context().warn) warn(message);
  }

  void share(engine::Context& globals) override { session_.syncs.globals = &globals; }
  void conclude(engine::Outcome& outcome) override { session_.syncs.settle(program_, outcome); }

 protected:
  const plan::Program& program_;
  Session& session_;
};

}  // namespace tenon::run
