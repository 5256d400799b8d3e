#pragma once

#include <deque>

#include "sync/writes.h"

namespace tenon::sync {

/// Makes writes of changes, and sends them a few thousand at a time. All between two `flush`es are independent.
class Outbox {
 public:
  Outbox(const Schema& schema, const Send& send, const std::function<void(Change&)>& on_written)
      : schema_(schema), send_(send), on_written_(on_written), image_(schema.size()) {}

  void insert(Change& change);
  void remove(Change& change, std::string_view dn);
  /// What takes the attributes from one image to the other. It points into them, and may be empty.
  std::vector<Modification> differences(const Image& from, const Image& to) const;
  /// With `completed`, this is the change's last write.
  void modify(const Image& before, std::string_view dn, std::vector<Modification> modifications, Change* completed);
  void rename(std::string_view dn, std::string_view new_dn, bool keeps_old_values, Change* completed);
  void flush();

 private:
  void add(Write write, const Image* keyed, Change* completed);

  const Schema& schema_;
  const Send& send_;
  const std::function<void(Change&)>& on_written_;
  Image image_;
  std::vector<Write> writes_;
  std::vector<Change*> completed_;
  /// Holds the writes' DNs.
  Arena arena_;
};

}  // namespace tenon::sync
