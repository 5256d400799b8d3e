#pragma once

#include <set>
#include <string>
#include <vector>

#include "project/scope.h"

namespace tenon::ide::canvas {

/// Where a file spells out a password: in a connection, a param, a top-level `let` or a comment. In order.
std::vector<Span> find_passwords(const syntax::Tree& tree);

/// The passwords of the connections that a file can use, to be kept out of data and messages.
class Secrets {
 public:
  void learn(const project::Scope& file);
  std::string hide(std::string text) const;

 private:
  void learn_own(const syntax::Tree& tree);

  std::set<std::string> known_;
};

}  // namespace tenon::ide::canvas
