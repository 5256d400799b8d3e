#include "syntax/formatter.h"

#include <algorithm>

#include "syntax/layout.h"

namespace tenon::syntax {
namespace {

constexpr size_t indent_step = 2;

class Printer {
 public:
  explicit Printer(const Tree& tree)
      : tree_(tree),
        file_(tree.file()),
        layout_(tree),
        comments_(tree.comments()),
        indents_(tree.tokens().size()),
        line_end_(line_end_of(file_.text())) {}

  std::string print() {
    for (size_t token = 0; token < indents_.size(); ++token) {
      if (!layout_[token].dropped) print_token(token);
    }
    return file_.text().starts_with("\uFEFF") ? "\uFEFF" + out_ : out_;
  }

 private:
  void print_token(size_t token) {
    const Placement& place = layout_[token];
    const Span span = tree_.tokens()[token].span;
    const size_t indent = indents_[place.anchor] + (place.deeper ? indent_step : 0);
    bool wants_blank = place.gap == Gap::BlankLine;
    bool after_comment = false;
    for (; !comments_.empty() && comments_.front().begin < span.begin; comments_ = comments_.subspan(1)) {
      const Span comment = comments_.front();
      if (!out_.empty() && line_ends_before(comment) == 0) {
        out_ += ' ';
      } else {
        const bool blank = std::exchange(wants_blank, false) || (line_ends_before(comment) > 1 && !after_open_);
        start_line(indent + (place.closes ? indent_step : 0), blank);
        after_open_ = false;
      }
      const std::string_view text = file_.text(comment);
      out_ += text.substr(0, text.find_last_not_of(" \t\r") + 1);
      end_ = comment.end;
      after_comment = true;
    }
    const int line_ends = line_ends_before(span);
    if (after_comment || place.gap >= Gap::NewLine || (place.gap == Gap::AsWritten && line_ends > 0)) {
      const bool may_be_blank = !place.closes && !after_open_ && span.begin < span.end;
      start_line(indent, wants_blank || (line_ends > 1 && may_be_blank));
    } else if (place.spaced) {
      append(" ");
    }
    indents_[token] = indent_;
    layout_.fit(token, column_);
    const std::string_view text = file_.text(span);
    append(text);
    if (place.comma_after) append(",");
    after_open_ = text == "{" || text == "(" || text == "[";
    end_ = span.end;
  }

  int line_ends_before(Span span) const { return file_.line_of(span.begin) - file_.line_of(end_); }

  void start_line(size_t indent, bool blank) {
    if (!out_.empty()) out_ += line_end_;
    if (!out_.empty() && blank) out_ += line_end_;
    out_.append(indent, ' ');
    column_ = indent_ = indent;
  }

  void append(std::string_view text) {
    out_ += text;
    const size_t line_end = text.rfind('\n');
    column_ = line_end == std::string_view::npos ? column_ + width_of(text) : width_of(text.substr(line_end + 1));
  }

  const Tree& tree_;
  const SourceFile& file_;
  Layout layout_;
  std::span<const Span> comments_;  ///< Those not yet printed.
  std::vector<size_t> indents_;     ///< Of each printed token's line.
  std::string_view line_end_;
  std::string out_;
  uint32_t end_ = 0;  ///< In the file, of what was printed last.
  size_t indent_ = 0;
  size_t column_ = 0;
  bool after_open_ = false;
};

}  // namespace

std::string format(const Tree& tree) { return tree.diagnostics().empty() ? Printer(tree).print() : tree.file().text(); }

std::string_view line_end_of(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

}  // namespace tenon::syntax
