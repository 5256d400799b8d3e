#include "cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/codes.h"

namespace tenon::cli {
namespace {

void print_raw(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string indented(std::string_view lines) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    text += fmt::format("  {}\n", line);
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return text;
}

}  // namespace

void print_data(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw Failure(codes::cannot_write, fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

void print_message(std::string_view text) { print_raw(printable(text) + '\n'); }

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  const bool color = wants_color(STDERR_FILENO);
  for (const Diagnostic& diagnostic : diagnostics) print_raw(render(diagnostic, color));
}

void print_failure(const Failure& failure) {
  std::string place = failure.file;
  if (!place.empty()) place += failure.line ? fmt::format(":{}: ", failure.line) : ": ";
  std::string label = fmt::format("error[{}]", failure.code.id);
  if (wants_color(STDERR_FILENO)) label = fmt::format("\x1b[1;31m{}\x1b[0m", label);
  std::string text = failure.field.empty() ? "" : fmt::format("field `{}`: ", failure.field);
  text += failure.message + '\n' + indented(failure.trace);
  if (!failure.hint.empty()) text += indented("hint: " + failure.hint);
  print_raw(fmt::format("{}{}: {}", printable(place), label, printable(text)));
}

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) && kind && std::string_view(kind) != "dumb";
}

bool wants_color(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return is_terminal(descriptor) && (!refusal || !*refusal);
}

size_t terminal_width(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    const bool is_c0 = (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F;
    const bool is_c1 = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    if (is_c1) ++at;
    if (is_c0 || is_c1) {
      shown += fmt::format("\\u{:04x}", static_cast<uint8_t>(text[at]));
    } else {
      shown += text[at];
    }
  }
  return shown;
}

}  // namespace tenon::cli
