#include "ide/changes.h"

#include <fmt/format.h>
#include <algorithm>
#include <csignal>

#include "base/codes.h"
#include "io/output_file.h"
#include "project/script_files.h"

namespace tenon::ide {
namespace {

/// Keeps Ctrl-C from landing between two renames.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &earlier_);
  }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_;
};

std::unique_ptr<io::OutputFile> stage(const FileChange& change, std::string_view text) {
  std::unique_ptr<io::OutputFile> file = io::create_output(change.path);
  file->write(text);
  file->finish();
  return file;
}

bool is_as_read(const FileChange& change) {
  std::error_code ignored;
  if (!change.before) return !std::filesystem::exists(std::filesystem::symlink_status(change.path, ignored));
  return project::read_script(change.path, change.shown) == *change.before;
}

void undo(std::span<const FileChange> written, Failure& cause) {
  for (const FileChange& change : written) {
    try {
      if (change.before) {
        stage(change, *change.before)->commit();
      } else {
        std::filesystem::remove(change.path);
      }
    } catch (const std::exception&) {
      cause.message += fmt::format("; {} was changed and could not be put back", change.shown);
    }
  }
}

/// Adds each line of the text after the mark, and gives their number.
int add_lines(std::string& hunk, char mark, std::string_view text) {
  int count = 0;
  for (; !text.empty(); ++count) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    hunk += fmt::format("{}{}{}", mark, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    text.remove_prefix(line.size());
  }
  return count;
}

/// Whole lines of a file, and what takes their place.
struct Replacement {
  Span lines;
  std::string text;
};

std::vector<Replacement> replaced_lines(std::string_view before, std::span<const TextEdit> edits) {
  const auto is_line_start = [&](size_t at) { return at == 0 || before[at - 1] == '\n'; };
  std::vector<Replacement> found;
  for (size_t first = 0, next = 0; first < edits.size(); first = next) {
    Span lines{edits[first].span.begin, 0};
    while (!is_line_start(lines.begin)) --lines.begin;
    do {
      const TextEdit& edit = edits[next++];
      lines.end = edit.span.end;
      const bool is_whole = is_line_start(edit.span.begin) && is_line_start(edit.span.end) &&
                            (edit.text.empty() || edit.text.ends_with('\n'));
      if (!is_whole) lines.end = static_cast<uint32_t>(std::min(before.find('\n', lines.end), before.size() - 1) + 1);
    } while (next < edits.size() && before.find('\n', lines.end) >= edits[next].span.begin);
    found.push_back({lines, apply_edits(before, lines, edits.subspan(first, next - first))});
  }
  return found;
}

}  // namespace

void settle_edits(std::vector<TextEdit>& edits) {
  std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) {
    return std::tuple(edit.span.begin, edit.span.end > edit.span.begin, -int64_t{edit.span.end});
  });
  std::vector<TextEdit> kept;
  for (TextEdit& edit : edits) {
    if (!kept.empty() && edit.span == kept.back().span && edit.text == kept.back().text) continue;
    if (kept.empty() || edit.span.begin >= kept.back().span.end) kept.push_back(std::move(edit));
  }
  edits = std::move(kept);
}

std::string apply_edits(std::string_view text, Span part, std::span<const TextEdit> edits) {
  std::string result;
  for (const TextEdit& edit : edits) {
    result += text.substr(part.begin, edit.span.begin - part.begin);
    result += edit.text;
    part.begin = edit.span.end;
  }
  return result += text.substr(part.begin, part.end - part.begin);
}

std::string FileChange::after() const {
  const std::string_view text = before ? std::string_view(*before) : "";
  return apply_edits(text, {0, static_cast<uint32_t>(text.size())}, edits);
}

std::string unified_diff(const FileChange& change) {
  constexpr int context = 3;
  const SourceFile file(change.shown, change.before.value_or(""));
  const auto line_start = [&](int line) {
    return line > file.line_count() ? static_cast<uint32_t>(file.text().size())
                                    : file.line_span(std::max(line, 1)).begin;
  };
  const std::vector<Replacement> all = replaced_lines(file.text(), change.edits);
  std::string diff = fmt::format("--- {}\n+++ {}\n", change.before ? change.shown : "/dev/null", change.shown);
  int growth = 0;
  for (size_t next = 0; next < all.size();) {
    const int first_line = std::max(file.line_of(all[next].lines.begin) - context, 1);
    uint32_t at = line_start(first_line);
    std::string hunk;
    int kept = 0, removed = 0, added = 0;
    do {
      kept += add_lines(hunk, ' ', file.text({at, all[next].lines.begin}));
      removed += add_lines(hunk, '-', file.text(all[next].lines));
      added += add_lines(hunk, '+', all[next].text);
      at = all[next++].lines.end;
    } while (next < all.size() && file.line_of(all[next].lines.begin) - file.line_of(at) <= 2 * context);
    kept += add_lines(hunk, ' ', file.text({at, line_start(file.line_of(at) + context)}));
    diff += fmt::format("@@ -{},{} +{},{} @@\n{}", first_line - (kept + removed == 0), kept + removed,
                        first_line + growth - (kept + added == 0), kept + added, hunk);
    growth += added - removed;
  }
  return diff;
}

void write_changes(const Changes& changes) {
  std::vector<std::unique_ptr<io::OutputFile>> staged;
  for (const FileChange& change : changes) staged.push_back(stage(change, change.after()));
  for (const FileChange& change : changes) {
    if (!is_as_read(change)) throw refusal(fmt::format("{} was changed by another program", change.shown), "try again");
  }
  const HeldSignals held;
  for (size_t index = 0; index < staged.size(); ++index) {
    try {
      staged[index]->commit();
    } catch (Failure& failure) {
      undo(std::span(changes).first(index), failure);
      throw;
    }
  }
}

Failure refusal(std::string message, std::string hint) {
  Failure failure(codes::refused, std::move(message));
  failure.hint = std::move(hint);
  failure.status = ExitStatus::Refused;
  return failure;
}

}  // namespace tenon::ide
