#pragma once

#include <string>

namespace tenon::connect {

/// A client library that is loaded only when a script needs it, so that other runs start sooner. It stays loaded.
class SharedLibrary {
 public:
  /// Throws a `Failure` that names the Debian package if the file, such as "libpq.so.5", is missing.
  SharedLibrary(std::string file, const std::string& package);

  void* find(const char* symbol) const;

 private:
  std::string file_;
  void* handle_;
};

/// In a struct that has a `SharedLibrary library`, a member that is called like the library's function.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is declared.
#define TENON_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.find(#name))

}  // namespace tenon::connect
