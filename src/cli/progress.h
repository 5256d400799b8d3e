#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace tenon::cli {

/// A line on standard error that shows how far a long run is. It is erased when the run ends.
class Progress {
 public:
  explicit Progress(const std::atomic<uint64_t>& bytes_read) : bytes_read_(bytes_read) {}
  ~Progress();

  /// Does nothing unless standard error is a terminal.
  void start(std::optional<uint64_t> total_bytes);
  /// Prints a message above the line.
  void print(std::string_view message);

 private:
  void keep_drawing(std::optional<uint64_t> total_bytes);
  void erase();

  const std::atomic<uint64_t>& bytes_read_;
  std::mutex mutex_;
  std::condition_variable ended_changed_;
  bool ended_ = false;
  bool drawn_ = false;
  std::thread thread_;
};

}  // namespace tenon::cli
