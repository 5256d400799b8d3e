#pragma once

#include <set>
#include <string>
#include <vector>

#include "ide/adaptor/records.h"

namespace tenon::ide::adaptor {

/// The script that is being written.
class Script {
 public:
  /// A name like the one wanted, that no declaration has yet.
  std::string new_name(std::string_view wanted);
  void declare(const std::string& text) { body_ += text + "\n\n"; }
  /// Says that the script may differ from the definition here. Only the first note with a message is kept.
  void note(const Element& element, std::string message);
  /// Refuses a file that something else writes.
  void claim(const std::string& path, const Element& writer);

  const Diagnostics& notes() const { return notes_; }
  /// With the notes at its head, and not yet formatted.
  std::string text(const SourceFile& definition) const;

 private:
  std::set<std::string> names_;
  std::set<std::string> written_paths_;
  std::string body_;
  Diagnostics notes_;
};

/// The text as a name of the language.
std::string as_name(std::string_view text);

/// The records that pass through an adaptor's callbacks, and the flow that is open for their steps. Each row is one
/// record. Where there are several kinds, a row has a field for each, and all but one are null.
struct Chain {
  /// The expression for a record of this kind, in a step.
  std::string value_of(const Record& record) const;
  /// The record that the attribute names.
  const Record& find(const Element& user, std::string_view attribute) const;

  /// Call it before a step that reads rows: it ends the flow if that has its `map`.
  void make_room();
  /// Adds the callback's or the adaptor's `interval`.
  void pause(const Element& owner);
  /// Drops the rows that are none of these.
  void keep_only(const std::vector<std::string>& names);
  void map_to(const Element& callback, std::string expression, std::vector<Record> results);
  /// Declares the open flow, and opens one that reads it.
  void end_flow(std::string_view name, const std::string& into = "");

  Script* script;
  const Element* adaptor;
  /// What the open flow reads, as `r`.
  std::string input;
  std::vector<Record> records;
  bool follows = false;
  std::vector<std::string> steps;
  std::string map;
  /// The name of the callback that made the `map`.
  std::string mapped_by;
  std::string rejects;
};

/// The row of several kinds in which each has this value.
std::string row_of(const std::vector<Record>& records, const std::vector<std::string>& values);
/// `name: value` for a record that is written out.
std::string record_member(std::string_view name, std::string_view value);

}  // namespace tenon::ide::adaptor
