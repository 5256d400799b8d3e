#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fault.h"
#include "base/source_file.h"

namespace tenon::ide {

struct TextEdit {
  Span span;
  std::string text;
};

/// What is to become of one file.
struct FileChange {
  std::filesystem::path path;
  std::string shown;                  ///< The path for messages.
  std::optional<std::string> before;  ///< Absent for a new file.
  std::vector<TextEdit> edits;        ///< In order, and apart from each other.

  std::string after() const;
};

using Changes = std::vector<FileChange>;

/// Puts the edits in order, and drops repeats and those within a span that another replaces.
void settle_edits(std::vector<TextEdit>& edits);
/// The part of the text in the span, with the settled edits made.
std::string apply_edits(std::string_view text, Span part, std::span<const TextEdit> edits);

/// As `diff -u` prints it, for `patch -p0`.
std::string unified_diff(const FileChange& change);

/// Writes every file or none. It refuses if one is no longer as it was read.
void write_changes(const Changes& changes);

/// What to throw for a change that would break something. Its exit status is 3.
Failure refusal(std::string message, std::string hint = {});

}  // namespace tenon::ide
