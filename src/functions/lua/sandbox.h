#pragma once

#include <chrono>
#include <cstdint>
#include <lua.hpp>
#include <string>

namespace tenon::functions::lua {

/// A Lua state for one thread at a time, with caps on what one call may use.
class Sandbox {
 public:
  enum class Cap : uint8_t { None, Instructions, Time, Memory };

  /// The table of globals, `open_library`'s, is at the bottom of the stack.
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() { lua_close(state_); }

  static Sandbox& of(lua_State* state) { return **static_cast<Sandbox**>(lua_getextraspace(state)); }
  lua_State* state() const { return state_; }

  void start_call() {
    instructions_left_ = most_instructions;
    timed_ = false;
  }

  /// Counts work in C as so many instructions. Past the cap it raises an error.
  void charge(double instructions);
  /// Raises an error, and so does every instruction from now on.
  void stop(Cap cap);
  Cap passed() const { return passed_; }
  /// Such as "more than 256 MiB of memory".
  static std::string describe(Cap cap);

 private:
  static constexpr int64_t most_instructions = 100'000'000;

  static void* allocate(void* sandbox, void* block, size_t old_size, size_t size);
  static void count_instructions(lua_State* state, lua_Debug* event);
  void check_time();

  int64_t instructions_left_ = most_instructions;
  size_t bytes_ = 0;
  Cap passed_ = Cap::None;
  bool timed_ = false;
  std::chrono::steady_clock::time_point next_check_;
  double deadline_ = 0;  ///< In seconds of this thread's processor time; 0 until the call has run for a while.
  lua_State* state_ = nullptr;
};

}  // namespace tenon::functions::lua
