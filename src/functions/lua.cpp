#include "functions/lua.h"

#include <algorithm>
#include <charconv>
#include <mutex>

#include "functions/codes.h"
#include "functions/lua/arguments.h"
#include "functions/lua/results.h"
#include "functions/lua/sandbox.h"
#include "functions/rows.h"
#include "simd/scan.h"

namespace tenon::functions {
namespace {

using lua::Sandbox;

constexpr const char* chunk_name = "=lua";

/// What stays on the stack of a sandbox between blocks.
enum Place : uint8_t { Library = 1, GlobalsMetatable, Body };

/// Takes "lua:3: " off the front of a message, and gives the line; 0 if there is none.
int take_line(std::string& message) {
  if (!message.starts_with("lua:")) return 0;
  int line = 0;
  const char* end = std::from_chars(message.data() + 4, message.data() + message.size(), line).ptr;
  if (line) message.erase(0, end + 2 - message.data());
  return line;
}

/// The error on top of the stack.
std::string error_text(lua_State* state) {
  constexpr size_t longest = 1000;
  if (!lua_isstring(state, -1)) return fmt::format("it raised an error that is a {}", luaL_typename(state, -1));
  const Text text = Text(lua_tostring(state, -1)).substr(0, longest);
  return std::string(text.substr(0, simd::valid_utf8_prefix(text)));
}

/// One run of a body over the rows of a block.
struct Block {
  const Call& call;
  std::span<const lua::Pusher> pushers;
  lua::Collector results;
  size_t row = 0;
  int error_line = 0;
};

/// A body's own globals are in a table that falls back on the library, and that lasts for one call.
void push_globals(lua_State* state, int metatable) {
  lua_newtable(state);
  lua_pushvalue(state, metatable);
  lua_setmetatable(state, -2);
}

/// Takes the block, the metatable for globals, and the body. It runs until the last row or an error.
int run_rows(lua_State* state) {
  constexpr int metatable = 2;
  constexpr int body = 3;
  constexpr int globals = 4;
  Block& block = *static_cast<Block*>(lua_touserdata(state, 1));
  Sandbox& sandbox = Sandbox::of(state);
  const auto count = static_cast<int>(block.pushers.size());
  luaL_checkstack(state, count + LUA_MINSTACK, nullptr);
  push_globals(state, metatable);
  for (; block.row < block.call.rows; ++block.row) {
    sandbox.start_call();
    lua_pushvalue(state, body);
    lua_pushvalue(state, globals);
    for (int i = 0; i < count; ++i) block.pushers[i].push(state, *block.call.arguments[i], block.row);
    lua_call(state, count + 1, 1);
    block.results.take(state);
    lua_pushnil(state);
    if (lua_next(state, globals)) {
      lua_settop(state, body);
      push_globals(state, metatable);
    }
  }
  return 0;
}

/// A message handler, which notes the innermost line of Lua.
int note_line(lua_State* state) {
  Block& block = *static_cast<Block*>(lua_touserdata(state, lua_upvalueindex(1)));
  lua_Debug frame;
  for (int level = 1; block.error_line <= 0 && lua_getstack(state, level, &frame); ++level) {
    lua_getinfo(state, "l", &frame);
    block.error_line = frame.currentline;
  }
  return 1;
}

/// A compiled body, with a sandbox for each thread that runs it.
class Program {
 public:
  Program(LuaFunction function, std::string bytecode)
      : function_(std::move(function)), first_line_(function_.at.line()), bytecode_(std::move(bytecode)) {
    if (function_.at.file) file_ = function_.at.file->path();
    for (const Field& parameter : function_.parameters) pushers_.emplace_back(parameter.type);
  }

  const Column& run(Call& call) {
    std::unique_ptr<Sandbox> sandbox = take_sandbox();
    Block block{call, pushers_, {function_.result, call.arena}};
    const size_t first_fault = call.faults.size();
    while (block.row < call.rows) run_until_error(*sandbox, block);
    {
      const std::lock_guard lock(mutex_);
      idle_.push_back(std::move(sandbox));
    }
    const Column& results = block.results.finish(call.faults);
    return function_.result.is_nested() ? null_failed_rows(call, results, first_fault) : results;
  }

 private:
  std::unique_ptr<Sandbox> take_sandbox() {
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Sandbox> sandbox = std::move(idle_.back());
      idle_.pop_back();
      return sandbox;
    }
    auto sandbox = std::make_unique<Sandbox>();
    lua_State* state = sandbox->state();
    lua_newtable(state);
    lua_pushvalue(state, Library);
    lua_setfield(state, GlobalsMetatable, "__index");
    lua_pushboolean(state, false);
    lua_setfield(state, GlobalsMetatable, "__metatable");
    luaL_loadbufferx(state, bytecode_.data(), bytecode_.size(), chunk_name, "b");
    lua_call(state, 0, 1);
    return sandbox;
  }

  void run_until_error(Sandbox& sandbox, Block& block) const {
    lua_State* state = sandbox.state();
    block.error_line = 0;
    sandbox.start_call();
    lua_settop(state, Body);
    lua_pushlightuserdata(state, &block);
    lua_pushcclosure(state, note_line, 1);
    lua_pushcfunction(state, run_rows);
    lua_pushlightuserdata(state, &block);
    lua_pushvalue(state, GlobalsMetatable);
    lua_pushvalue(state, Body);
    const int status = lua_pcall(state, 3, 0, Body + 1);
    if (status == LUA_OK) return;
    const std::string place = fmt::format("{}:{}", file_, std::max(block.error_line, first_line_));
    if (status == LUA_ERRMEM || sandbox.passed() != Sandbox::Cap::None) {
      const Sandbox::Cap cap = sandbox.passed() == Sandbox::Cap::None ? Sandbox::Cap::Memory : sandbox.passed();
      throw Failure(codes::lua_cap_passed,
                    fmt::format("`{}` used {} in one call, at {}", function_.name, Sandbox::describe(cap), place));
    }
    sandbox.start_call();
    std::string message = error_text(state);
    take_line(message);
    block.call.faults.push_back({static_cast<uint32_t>(block.row), codes::lua_failed,
                                 fmt::format("`{}` failed at {}: {}", function_.name, place, message)});
    block.results.truncate(block.row++);
    block.results.add_null();
  }

  LuaFunction function_;
  std::string file_;
  int first_line_;
  std::string bytecode_;
  std::vector<lua::Pusher> pushers_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Sandbox>> idle_;
};

std::expected<std::string, LuaSyntaxError> compile(const LuaFunction& function) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> owner(luaL_newstate(), lua_close);
  lua_State* state = owner.get();
  const int first_line = std::max(function.at.line(), 1);
  const auto load = [state](const std::string& text) {
    return luaL_loadbufferx(state, text.data(), text.size(), chunk_name, "t") == LUA_OK;
  };
  std::string parameters = "_ENV";
  for (const Field& parameter : function.parameters) {
    const bool one_word = parameter.name.find_first_of(" ,=-<;") == std::string::npos;
    if (!one_word || !load("local " + parameter.name + " = 1")) {
      return std::unexpected(
          LuaSyntaxError{fmt::format("Lua cannot have a parameter named `{}`", parameter.name), first_line});
    }
    parameters += ", " + parameter.name;
  }
  // Blank lines give the body the line numbers of the script. It is loaded alone first, so that it cannot end the
  // function that wraps it.
  const std::string body = std::string(first_line - 1, '\n') + function.body;
  if (!load(body) || !load(fmt::format("return function({}) {}\nend", parameters, body))) {
    std::string message = error_text(state);
    const int line = take_line(message);
    return std::unexpected(LuaSyntaxError{std::move(message), std::max(line, first_line)});
  }
  std::string bytecode;
  const lua_Writer append = [](lua_State*, const void* bytes, size_t size, void* to) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(state, append, &bytecode, false);
  return bytecode;
}

}  // namespace

std::expected<Binding, LuaSyntaxError> bind_lua(LuaFunction function) {
  auto bytecode = compile(function);
  if (!bytecode) return std::unexpected(std::move(bytecode.error()));
  Binding binding{.result = function.result};
  for (const Field& parameter : function.parameters) binding.arguments.push_back(parameter.type);
  binding.kernel = [program = std::make_shared<Program>(std::move(function), std::move(*bytecode))](
                       Call& call) -> const Column& { return program->run(call); };
  return binding;
}

}  // namespace tenon::functions
