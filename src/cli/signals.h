#pragma once

#include <atomic>

namespace tenon::cli {

/// From now on SIGINT, SIGTERM and SIGHUP set the flag, so that a run can clean up. A second Ctrl-C, or ten seconds
/// with no end, stops the process at once. A closed pipe and a limit on file size become errors of the write.
const std::atomic<bool>& catch_signals();

/// If a signal was caught, ends the process by it: only then does a shell stop its script or loop too.
void end_by_caught_signal();

/// If standard output is a pipe that its reader has closed, ends the process silently, as `| head` expects.
void end_if_output_is_closed();

}  // namespace tenon::cli
