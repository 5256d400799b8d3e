#include "cli/signals.h"

#include <poll.h>
#include <unistd.h>
#include <csignal>

namespace tenon::cli {
namespace {

constexpr unsigned seconds_to_clean_up = 10;

std::atomic<bool> interrupted = false;
std::atomic<int> caught_signal = 0;

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void note_signal(int signal) {
  const int earlier = caught_signal.exchange(signal);
  if (earlier == SIGINT && signal == SIGINT) end_by(signal);
  if (!earlier) ::alarm(seconds_to_clean_up);
  interrupted = true;
}

}  // namespace

const std::atomic<bool>& catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGALRM, [](int) { end_by(caught_signal ? caught_signal.load() : SIGALRM); });
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  // `nohup` asks for this one to be ignored.
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  return interrupted;
}

void end_by_caught_signal() {
  if (caught_signal) end_by(caught_signal);
}

void end_if_output_is_closed() {
  pollfd output{.fd = STDOUT_FILENO};
  if (::poll(&output, 1, 0) > 0 && (output.revents & POLLERR)) end_by(SIGPIPE);
}

}  // namespace tenon::cli
