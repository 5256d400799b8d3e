#include "base/diagnostic.h"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>

namespace tenon {
namespace {

/// Stars out, byte for byte, a password in a URL or in a string after the word `password`.
std::string without_secrets(std::string line) {
  constexpr size_t none = std::string::npos;
  const auto hide = [&](size_t from, size_t to) {
    to = std::min(to, line.size());
    line.replace(from, to - from, to - from, '*');
    return to;
  };
  for (size_t at = line.find("://"); at != none; at = line.find("://", at)) {
    const size_t end = std::min(line.find_first_of("\"' ", at), line.size());
    const std::string_view rest = std::string_view(line).substr(at + 3, end - at - 3);
    const size_t colon = rest.find(':');
    if (const size_t sign = rest.rfind('@'); sign != none && colon < sign) hide(at + 4 + colon, at + 3 + sign);
    at = end;
  }
  for (size_t at = line.find("password"); at != none; at = line.find("password", at)) {
    at += std::string_view("password").size();
    const size_t value = line.find_first_not_of(" :=", at);
    if (value == none || value == at) continue;
    if (line[value] == '"' || line[value] == '\'') {
      size_t end = value + 1;
      while (end < line.size() && line[end] != line[value]) end += line[end] == '\\' ? 2 : 1;
      at = hide(value + 1, end);
    } else if (line[at] == '=') {
      at = hide(value, line.find_first_of("&\"' ", value));
    }
  }
  return line;
}

/// Text that is safe to print, and the columns that it takes.
struct Shown {
  std::string text;
  size_t width = 0;
};

Shown show(std::string_view text) {
  Shown shown;
  while (!text.empty()) {
    int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
    if (size > 0 && code == '\t') {
      shown.text += "  ";
      shown.width += 2;
    } else if (size < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      shown.text += "\uFFFD";
      ++shown.width;
    } else {
      shown.text += text.substr(0, size);
      shown.width += utf8proc_charwidth(code);
    }
    text.remove_prefix(size < 0 ? 1 : size);
  }
  return shown;
}

std::string paint(std::string_view text, std::string_view style, bool color) {
  return color ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

/// The span's first line and the marks under it. A long line is cut to what is near the span.
std::string excerpt(const Location& at, std::string_view style, bool color) {
  constexpr size_t reach = 100;
  const Span whole = at.file->line_span(at.line());
  const std::string line = without_secrets(std::string(at.file->text(whole)));
  const auto boundary = [&](size_t offset) {
    offset = std::min(offset, line.size());
    while (offset < line.size() && (line[offset] & 0xC0) == 0x80) ++offset;
    return offset;
  };
  const size_t begin = std::min<size_t>(at.span.begin - whole.begin, line.size());
  const size_t end = boundary(std::clamp<size_t>(at.span.end - whole.begin, begin, begin + reach));
  const size_t first = begin > reach ? std::min(begin, boundary(begin - reach)) : 0;
  const size_t last = boundary(end + reach);
  const Shown before = show((first ? "…" : "") + line.substr(first, begin - first));
  const Shown marked = show(line.substr(begin, end - begin));
  const Shown after = show(line.substr(end, last - end) + (last < line.size() ? "…" : ""));
  const std::string number = fmt::format("{:>4} |", at.line());
  return fmt::format("{} {}{}{}\n{} {}{}\n", paint(number, "2", color), before.text, marked.text, after.text,
                     paint(std::string(number.size() - 1, ' ') + "|", "2", color), std::string(before.width, ' '),
                     paint(std::string(std::max<size_t>(marked.width, 1), '^'), style, color));
}

}  // namespace

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

std::string render(const Diagnostic& diagnostic, bool color) {
  const bool is_error = diagnostic.severity == Severity::Error;
  const std::string_view style = is_error ? "1;31" : "1;33";
  const Location& at = diagnostic.at;
  std::string text;
  if (at.file) {
    const std::string place = fmt::format("{}:{}:", at.to_string(), at.file->column_of(at.span.begin));
    text = paint(show(place).text, "1", color) + " ";
  }
  text += paint(fmt::format("{}[{}]:", is_error ? "error" : "warning", diagnostic.code.id), style, color);
  text += fmt::format(" {}\n", show(diagnostic.message).text);
  if (at.file) text += excerpt(at, style, color);
  if (!diagnostic.hint.empty()) {
    text += fmt::format("  {} {}\n", paint("hint:", "1;36", color), show(diagnostic.hint).text);
  }
  return text;
}

}  // namespace tenon
