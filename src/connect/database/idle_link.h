#pragma once

#include <memory>
#include <string>

#include "base/fault.h"
#include "connect/database/codes.h"
#include "connect/database/driver.h"

namespace tenon::connect {

/// Keeps a connection to a server between its transactions.
template <class Link>
class IdleLink {
 public:
  explicit IdleLink(const plan::Connection& connection) : connection_(connection) {}

  Link& get() {
    if (!link_) link_ = std::make_unique<Link>(connection_);
    return *link_;
  }

  /// A connection that has lain idle may have been closed meanwhile, which costs nothing but a new one.
  std::unique_ptr<Link> start(const std::string& begin) {
    const bool is_old = link_ != nullptr;
    std::unique_ptr<Link> link = is_old ? std::move(link_) : std::make_unique<Link>(connection_);
    try {
      link->run(begin);
      return link;
    } catch (const Failure& failure) {
      if (!is_old || failure.code != codes::connection_lost) throw;
      return start(begin);
    }
  }

  void keep(std::unique_ptr<Link> link) { link_ = std::move(link); }
  void close() { link_.reset(); }

 private:
  const plan::Connection& connection_;
  std::unique_ptr<Link> link_;
};

}  // namespace tenon::connect
