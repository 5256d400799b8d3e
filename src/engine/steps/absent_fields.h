#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <set>

#include "formats/reader.h"

namespace tenon::engine {

/// Finds the misspelled fields of a source whose records name their own, where a missing one reads as null.
class AbsentFields {
 public:
  explicit AbsentFields(const Type& row) : type_(row) {}

  /// Many workers may do this at once. A field costs nothing once it has had a value. The first block tells which
  /// names the file uses.
  void note(const formats::Decoded& decoded, formats::BlockReader& block, bool is_first, Arena& arena);

  /// One for each field that had no value, if the file has an undeclared name that is much like it, or else one
  /// if no field had a value. Each comes once.
  std::vector<std::string> take_warnings(std::string_view source);

 private:
  struct Place {
    std::string name;
    std::atomic<bool> has_value = false;
    /// It and all its fields have had a value, or are not read.
    std::atomic<bool> is_settled = false;
    std::list<Place> fields;
  };

  void declare(Place& place, const Type& type);
  static void note_values(Place& place, const Column& column);
  void note_names(std::span<const std::string_view> records, formats::NamesIn names_in);
  void warn_of(const Place& record, const std::string& path, std::vector<std::string>& warnings) const;

  const Type& type_;
  std::once_flag declared_once_;
  Place row_;
  std::set<std::string, std::less<>> declared_;
  std::set<std::string, std::less<>> found_;
  std::vector<std::string> undeclared_;
};

}  // namespace tenon::engine
