#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "connect/ldap/requests.h"

namespace tenon::connect::ldap {

/// One row of a flow.
struct NewEntry {
  Request request;
  /// Of its DN.
  std::string form;
  /// How many of the request's changes the row itself maps. They come first.
  size_t mapped = 0;
  /// Its place in its block, for as long as that block is being written.
  std::optional<uint32_t> row;
};

/// Adds entries with several requests in flight, each after its parent.
class EntryLoader {
 public:
  /// If it `upserts`, an entry that is there gets the mapped attributes.
  EntryLoader(Link& link, bool upserts) : link_(link), pipeline_(link), upserts_(upserts) {}

  /// Gives the rows that the server refused, in order. If it need not report them all, an entry whose parent is missing
  /// waits for a later row to bring it.
  Faults load(std::vector<NewEntry> entries, bool stop_at_first);
  /// Throws if an entry still waits for its parent.
  void finish() const;
  uint64_t written() const { return written_; }

 private:
  bool must_wait(const NewEntry& entry) const;
  void send(NewEntry entry);
  void settle_one();
  void hold(NewEntry entry);

  Link& link_;
  Pipeline pipeline_;
  const bool upserts_;
  bool stop_at_first_ = false;
  std::deque<NewEntry> ready_;
  std::map<size_t, NewEntry> in_flight_;
  /// By the form of the missing parent.
  std::multimap<std::string, NewEntry, std::less<>> orphans_;
  size_t sent_ = 0;
  uint64_t written_ = 0;
  Faults faults_;
  std::optional<Failure> failure_;
};

}  // namespace tenon::connect::ldap
