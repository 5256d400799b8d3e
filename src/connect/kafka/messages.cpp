#include "connect/kafka/messages.h"

#include <algorithm>

#include "base/codes.h"
#include "simd/scan.h"

namespace tenon::connect::kafka {
namespace {

std::string with_bad_bytes_replaced(std::string_view text) {
  std::string replaced;
  for (size_t valid = 0; (valid = simd::valid_utf8_prefix(text)) < text.size(); text.remove_prefix(valid + 1)) {
    replaced.append(text.substr(0, valid)).append("\uFFFD");
  }
  return replaced.append(text);
}

}  // namespace

void Messages::add(const rd_kafka_message_t& message) {
  if (!message.payload) {
    ++tombstones;
    return;
  }
  const std::string_view value(static_cast<const char*>(message.payload), message.len);
  std::optional<Fault> fault = format_.find_fault(value);
  Place place{next_line_, message.offset, message.partition};
  if (format_.key && message.key) {
    const std::string_view key(static_cast<const char*>(message.key), message.key_len);
    if (simd::valid_utf8_prefix(key) == key.size()) {
      place.key_begin = static_cast<uint32_t>(keys.size());
      place.key_size = static_cast<int32_t>(key.size());
      keys.reserve(1);
      keys.append(key);
    } else if (!fault) {
      fault = Fault{0, codes::wrong_encoding, "the message's key is not UTF-8"};
    }
  }
  next_line_ += format_.append(fault ? "?" : value, text);
  if (fault) unreadable[places.size()] = {std::move(*fault), with_bad_bytes_replaced(value)};
  places.push_back(place);
}

size_t Messages::index_at(int64_t line, size_t from) const {
  if (from + 1 < places.size() && places[from + 1].line == line) return from + 1;
  const auto after = std::ranges::upper_bound(places, line, {}, &Place::line);
  return std::max<size_t>(after - places.begin(), 1) - 1;
}

}  // namespace tenon::connect::kafka
