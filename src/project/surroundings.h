#pragma once

#include <filesystem>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/fault.h"
#include "project/scope.h"

namespace tenon::project {

/// What the scripts of one project share.
struct Project {
  std::filesystem::path folder;
  std::vector<Definition> definitions;  ///< In the order of their files.
  std::unordered_map<std::string_view, std::vector<Definition>> by_name;
  std::vector<const Scope*> libraries;
  std::vector<Failure> unreadable;
};

/// What the files of one folder can see.
struct Surroundings {
  const Project* project = nullptr;  ///< Never null: outside any project it is an empty one.
  std::vector<const Scope*> libraries;
  std::unordered_map<std::string_view, std::vector<const Scope*>> by_prefix;
  std::vector<Failure> unreadable;
};

/// The kinds of declaration that other files can use.
constexpr bool is_shared(syntax::Kind kind) {
  return kind == syntax::Kind::Function || kind == syntax::Kind::TypeAlias || kind == syntax::Kind::Connection;
}

}  // namespace tenon::project
