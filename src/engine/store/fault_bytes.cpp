#include "engine/store/fault_bytes.h"

#include <mutex>
#include <set>

#include "base/saved.h"

namespace tenon::engine {
namespace {

/// A code points at text that lasts as long as the process.
std::string_view lasting(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> texts;
  const std::lock_guard lock(mutex);
  return *texts.emplace(text).first;
}

}  // namespace

std::string fault_to_bytes(const Fault& fault) {
  SavedWriter saved;
  for (const std::string_view text : std::initializer_list<std::string_view>{fault.code.id, fault.code.name,
                                                                             fault.message, fault.field, fault.trace}) {
    saved.text(text);
  }
  return std::move(saved.bytes);
}

Fault fault_from_bytes(std::string_view bytes) {
  SavedReader saved(bytes);
  return {.code = {lasting(saved.text()), lasting(saved.text())},
          .message = std::string(saved.text()),
          .field = std::string(saved.text()),
          .trace = std::string(saved.text())};
}

}  // namespace tenon::engine
