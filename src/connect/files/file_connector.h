#pragma once

#include <memory>
#include <string>

#include "connect/connector.h"
#include "connect/files/claims.h"
#include "connect/files/inputs.h"

namespace tenon::connect {

/// Files in every format, with pipes, devices and `-`.
class FileConnector final : public Connector {
 public:
  explicit FileConnector(Context& context) : context_(context), inputs_(context) {}

  bool serves(const plan::Endpoint& endpoint) const override;
  std::string describe(const plan::Endpoint& endpoint) const override;
  std::optional<uint64_t> source_size(const plan::Endpoint& source) override;
  std::unique_ptr<formats::Reader> open_source(const plan::Endpoint& source, const Usage& usage) override;
  std::unique_ptr<Destination> open_target(const plan::Endpoint& target) override {
    return open_target(target, claims_);
  }
  std::unique_ptr<Destination> open_target(const plan::Endpoint& target, OutputFiles& files);
  std::unique_ptr<Feed> open_feed(const plan::Endpoint& source, const Usage& usage, std::string_view position) override;

  Inputs& inputs() { return inputs_; }
  Claims& claims() { return claims_; }

 private:
  Context& context_;
  Inputs inputs_;
  Claims claims_;
  bool writes_standard_output_ = false;
};

}  // namespace tenon::connect
