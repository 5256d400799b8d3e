#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <cstdio>
#include <utility>

#include "cli/quantities.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto first_drawing = 500ms;
constexpr auto between_drawings = 100ms;
constexpr size_t bar_width = 24;

std::string progress_line(uint64_t read, std::optional<uint64_t> total, double seconds) {
  const std::string rate = spell_bytes(static_cast<double>(read) / seconds);
  if (total.value_or(0) == 0) return fmt::format("{} read, {}/s, {:.0f} s", spell_bytes(read), rate, seconds);
  const double part = std::min(1.0, static_cast<double>(read) / static_cast<double>(*total));
  const std::string bar = fmt::format("[{:{}}] {:3}% of {}", std::string(static_cast<size_t>(part * bar_width), '#'),
                                      bar_width, static_cast<int>(part * 100), spell_bytes(*total));
  if (read == 0 || read >= *total) return fmt::format("{} read, {:.0f} s", bar, seconds);
  return fmt::format("{}, {}/s, {:.0f} s left", bar, rate, seconds / part - seconds);
}

}  // namespace

Progress::~Progress() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  ended_changed_.notify_one();
  thread_.join();
  erase();
}

void Progress::start(std::optional<uint64_t> total_bytes) {
  if (is_terminal(STDERR_FILENO)) thread_ = std::thread([this, total_bytes] { keep_drawing(total_bytes); });
}

void Progress::print(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  erase();
  print_message(message);
}

void Progress::keep_drawing(std::optional<uint64_t> total_bytes) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  for (auto wait = first_drawing; !ended_changed_.wait_for(lock, wait, [&] { return ended_; });
       wait = between_drawings) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    // A line that wraps could not be drawn over. An unknown width, 0, sets no limit.
    const std::string line = progress_line(bytes_read_, total_bytes, elapsed.count());
    std::fputs(('\r' + line.substr(0, terminal_width(STDERR_FILENO) - 1) + "\x1b[K").c_str(), stderr);
    drawn_ = true;
  }
}

void Progress::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace tenon::cli
