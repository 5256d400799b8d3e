#include "engine/store/fault_bytes.h"

#include <cstring>

namespace tenon::engine {
namespace {

/// A code points only at constants, so its bytes stay good.
struct Header {
  Code code;
  size_t message_size;
  size_t field_size;
};

}  // namespace

std::string fault_to_bytes(const Fault& fault) {
  const Header header{fault.code, fault.message.size(), fault.field.size()};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + fault.message + fault.field + fault.trace;
}

Fault fault_from_bytes(std::string_view bytes) {
  Header header;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  return {.code = header.code,
          .message = std::string(bytes.substr(0, header.message_size)),
          .field = std::string(bytes.substr(header.message_size, header.field_size)),
          .trace = std::string(bytes.substr(header.message_size + header.field_size))};
}

}  // namespace tenon::engine
