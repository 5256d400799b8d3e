#pragma once

#include <optional>
#include <string>

#include "base/buffer.h"
#include "formats/format.h"
#include "plan/program.h"

namespace tenon::connect::kafka {

/// A message is one record of a file format. This joins messages into text that the format reads, and finds them in
/// text that it wrote.
class MessageFormat {
 public:
  MessageFormat(const plan::Endpoint& topic, formats::Direction direction);

  /// Why a message cannot be one record, or nothing if it can.
  std::optional<Fault> find_fault(std::string_view message) const;
  /// Appends the message and its end, and gives how many lines the format will count for it.
  int64_t append(std::string_view message, Buffer& text) const;
  /// Takes the first record, without its end, from the front of written text.
  std::string_view take(std::string_view& text) const;

  const formats::Format& format;
  formats::Spec spec;
  /// The field of the topic's row that is the message's key. A source's `spec.row` lacks it.
  std::optional<size_t> key;

 private:
  bool is_json_;
  bool is_csv_;
  char end_;
  char separator_;
  std::optional<char> quote_;
};

}  // namespace tenon::connect::kafka
