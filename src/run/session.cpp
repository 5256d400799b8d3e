#include "run/session.h"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "base/usage_error.h"
#include "plan/optimize.h"
#include "run/machine.h"

namespace tenon::run {
namespace {

std::optional<std::string> read_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<size_t> size_in_variable(const std::string& name) {
  const std::string text = read_variable(name).value_or("");
  if (text.empty()) return std::nullopt;
  if (const auto size = parse_size(text); size > 0) return *size;
  throw usage_error(fmt::format("{} must be a number above 0, not {}", name, quote_value(text)));
}

size_t default_memory() {
  static const size_t bytes = size_in_variable("TENON_MEMORY").value_or(usable_memory() / 2);
  return bytes;
}

/// The script's own come first, each file's in the order of its text.
void sort_by_place(Diagnostics& diagnostics, const SourceFile& script) {
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
    const bool elsewhere = each.at.file && each.at.file != &script;
    return std::pair(elsewhere ? std::string_view(each.at.file->path()) : "", each.at.span.begin);
  });
}

}  // namespace

size_t default_threads() {
  static const size_t threads = size_in_variable("TENON_THREADS").value_or(usable_cores());
  return threads;
}

Session::Session(check::Purpose purpose) {
  settings.threads = default_threads();
  settings.memory = default_memory();
  settings.now = microseconds_since_epoch();
  if (const std::string folder = read_variable("TMPDIR").value_or(""); !folder.empty()) settings.spill_folder = folder;

  connect::Context& context = connectors.context();
  context.block_size = size_in_variable("TENON_BLOCK_SIZE").value_or(context.block_size);
  context.temporary_folder = settings.spill_folder;

  environment.purpose = purpose;
  environment.now = settings.now;
  environment.variable = read_variable;
  environment.evaluate = engine::evaluate_constant;
  environment.describe = [this, purpose, asked = std::chrono::steady_clock::now()](const plan::Endpoint& endpoint,
                                                                                   bool must_exist) mutable {
    // An editor checks for hours, while tables change and servers come and go.
    const auto now = std::chrono::steady_clock::now();
    if (purpose == check::Purpose::Check && now - asked > std::chrono::seconds(30)) {
      connectors.disconnect();
      asked = now;
    }
    return connectors.of(endpoint).look_up(endpoint, must_exist);
  };
  environment.open = [this, purpose](const std::string& path) {
    if (purpose == check::Purpose::Check && connect::is_stream(path)) {
      throw Failure(codes::cannot_read, fmt::format("{} is read only by a run", path == "-" ? "standard input" : path));
    }
    return connectors.files().inputs().peek(path);
  };
}

void Session::watch(const std::atomic<bool>& interrupted) {
  settings.interrupted = connectors.context().interrupted = &interrupted;
}

check::Checked compile(const project::Scope& script, const check::Environment& environment) {
  check::Checked checked = check::check_script(script, environment);
  const Diagnostics own = script.diagnostics();
  checked.diagnostics.insert(checked.diagnostics.begin(), own.begin(), own.end());
  sort_by_place(checked.diagnostics, script.file());
  if (has_errors(checked.diagnostics)) checked.program.reset();
  if (checked.program) plan::optimize(*checked.program);
  return checked;
}

}  // namespace tenon::run
