#include "values/base64.h"

#include <absl/strings/escaping.h>

#include <string>

namespace tenon {
namespace {

thread_local std::string scratch;

}  // namespace

char* print_base64(char* out, std::string_view bytes) {
  absl::Base64Escape({bytes.data(), bytes.size()}, &scratch);
  return out + scratch.copy(out, scratch.size());
}

char* parse_base64(char* out, std::string_view text) {
  // Abseil would take a point for `=`, and stop at a NUL.
  if (text.contains('.') || text.contains('\0')) return nullptr;
  if (!absl::Base64Unescape({text.data(), text.size()}, &scratch)) return nullptr;
  return out + scratch.copy(out, scratch.size());
}

}  // namespace tenon
