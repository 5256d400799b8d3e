#pragma once

#include "plan/program.h"
#include "sync/changes.h"

namespace tenon::sync {

/// In a test, stands in for a sync's target with the entries that it is given. It takes no writes. A directory's values
/// compare without regard to ASCII case, as most attributes' do.
class GivenTarget final : public Target {
 public:
  explicit GivenTarget(const plan::Flow& flow);

  /// The entries as the changes would leave them: those given, and then the new ones. They are of the type `entry`.
  const Column& entries_after(const Changes& changes, Arena& arena) const;

  Attribute attribute(std::string_view name) override;
  std::string base() const override;
  void read(const Search& search, const EntryVisitor& visit) override;
  void write(std::span<const Field>, size_t, std::span<const Write>, const std::function<void(size_t)>&) override;
  bool is_direct() const override { return false; }
  void commit() override {}

 private:
  const plan::Flow& flow_;
  std::vector<std::string> images_;
};

}  // namespace tenon::sync
