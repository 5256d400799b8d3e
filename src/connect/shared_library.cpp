#include "connect/shared_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/fault.h"
#include "connect/database/codes.h"

namespace tenon::connect {

SharedLibrary::SharedLibrary(std::string file, const std::string& package)
    : file_(std::move(file)), handle_(::dlopen(file_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_) return;
  Failure failure(codes::cannot_connect, fmt::format("cannot load the client library: {}", ::dlerror()));
  failure.hint = fmt::format("install it; on Debian the package is {}", package);
  throw failure;
}

void* SharedLibrary::find(const char* symbol) const {
  if (void* address = ::dlsym(handle_, symbol)) return address;
  throw Failure(codes::cannot_connect, fmt::format("{} is too old: it lacks {}", file_, symbol));
}

}  // namespace tenon::connect
