#include "functions/lua/sandbox.h"

#include <fmt/format.h>
#include <cstdlib>
#include <ctime>
#include <new>
#include <utility>

#include "functions/lua/library.h"

namespace tenon::functions::lua {
namespace {

constexpr size_t most_bytes = size_t{256} << 20;
constexpr int most_seconds = 5;
constexpr int instructions_per_count = 500;
constexpr size_t bytes_per_instruction = 16;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

Sandbox::Sandbox() : state_(lua_newstate(allocate, this)) {
  if (!state_) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(state_)) = this;
  open_library(state_);
  // The live heap is tiny, so at the default pace the collector would mark the library every few rows.
  lua_gc(state_, LUA_GCGEN, 100, 0);
  lua_sethook(state_, count_instructions, LUA_MASKCOUNT, instructions_per_count);
}

void* Sandbox::allocate(void* sandbox, void* block, size_t old_size, size_t size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  if (!block) old_size = 0;  // Lua passes the kind of object here.
  if (size == 0) {
    self.bytes_ -= old_size;
    std::free(block);
    return nullptr;
  }
  if (size > old_size) {
    if (size - old_size > most_bytes - self.bytes_) return nullptr;
    // One instruction can copy megabytes.
    self.instructions_left_ -= static_cast<int64_t>((size - old_size) / bytes_per_instruction);
    if (self.instructions_left_ < 0) {
      if (self.passed_ == Cap::None) self.passed_ = Cap::Instructions;
      return nullptr;
    }
  }
  void* moved = block ? std::realloc(block, size) : std::malloc(size);
  if (moved) self.bytes_ += size - old_size;
  return moved;
}

void Sandbox::count_instructions(lua_State* state, lua_Debug*) {
  Sandbox& self = of(state);
  if (self.passed_ != Cap::None) self.stop(self.passed_);
  self.charge(instructions_per_count);
  self.check_time();
}

// For the instructions that are slow and allocate nothing, such as comparing long strings. Processor time is dear to
// read, so the wall clock says when to look.
void Sandbox::check_time() {
  const auto now = std::chrono::steady_clock::now();
  if (timed_ && now < next_check_) return;
  next_check_ = now + std::chrono::milliseconds(50);
  if (!std::exchange(timed_, true)) {
    deadline_ = 0;
  } else if (deadline_ == 0) {
    deadline_ = thread_seconds() + most_seconds;
  } else if (thread_seconds() > deadline_) {
    stop(Cap::Time);
  }
}

void Sandbox::charge(double instructions) {
  if (instructions > static_cast<double>(instructions_left_)) stop(Cap::Instructions);
  if (instructions > 0) instructions_left_ -= static_cast<int64_t>(instructions);
}

void Sandbox::stop(Cap cap) {
  if (passed_ == Cap::None) passed_ = cap;
  lua_sethook(state_, count_instructions, LUA_MASKCOUNT, 1);
  lua_pushnil(state_);
  lua_error(state_);
}

std::string Sandbox::describe(Cap cap) {
  if (cap == Cap::Memory) return fmt::format("more than {} MiB of memory", most_bytes >> 20);
  if (cap == Cap::Time) return fmt::format("more than {} seconds of processor time", most_seconds);
  return fmt::format("more than {} million instructions", most_instructions / 1'000'000);
}

}  // namespace tenon::functions::lua
