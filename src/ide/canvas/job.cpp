#include "ide/canvas/job.h"

#include <fmt/format.h>
#include <algorithm>
#include <fstream>

#include "base/usage_error.h"
#include "io/encoding.h"
#include "io/input_file.h"
#include "run/pushdown/pushdown.h"
#include "run/selection.h"

namespace tenon::ide::canvas {
namespace fs = std::filesystem;

plan::Program compile_to_run(const project::Scope& script, run::Session& session) {
  session.connectors.context().state_prefix = script.path().parent_path() / ".tenon" / script.path().stem();
  check::Checked checked = run::compile(script, session.environment);
  const auto error = std::ranges::find(checked.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error != checked.diagnostics.end()) {
    Failure failure(error->code, error->message, error->at.file ? error->at.file->path() : "", error->at.line());
    failure.hint = error->hint;
    throw failure;
  }
  if (checked.failure) throw Failure(*checked.failure);
  if (!checked.program) throw usage_error("a source takes its fields from a file that is missing or is a pipe");
  return std::move(*checked.program);
}

void refuse_pipes(const plan::Program& program, const std::vector<size_t>& flows) {
  for (const size_t source : run::find_reach(program, flows).sources) {
    const auto& [name, endpoint] = program.sources[source];
    if (endpoint.path.empty() || !connect::is_stream(endpoint.path)) continue;
    throw usage_error(fmt::format("`{}` reads a pipe", name), "run the script from the command line");
  }
}

std::string spell_as_sql(const project::Scope& script, run::Session& session, const std::string& flow,
                         const std::string& product) {
  const sql::Dialect* dialect = sql::find_dialect(product);
  if (!dialect) throw usage_error("there is no SQL for " + quote_value(product));
  session.environment.runs_as_sql = true;
  session.environment.wanted = {flow};
  const plan::Program program = compile_to_run(script, session);
  const plan::Flow& chosen = program.flows[run::find_flow(program, flow)];
  try {
    return std::string(dialect->preamble) +
           sql::as_script(sql::translate_flow(program, chosen, {.dialect = dialect, .is_printed = true}));
  } catch (const sql::Refusal& refusal) {
    throw run::as_failure(refusal, chosen, dialect->title);
  }
}

std::string excerpt(const std::string& path, const Options& options, bool from_end) {
  constexpr size_t most_bytes = size_t{64} << 10;
  std::string text(most_bytes, '\0');
  size_t size = 0;
  if (std::error_code error; from_end && fs::file_size(path, error) > most_bytes && !error) {
    std::ifstream(path, std::ios::binary)
        .seekg(-static_cast<std::streamoff>(most_bytes), std::ios::end)
        .read(text.data(), most_bytes);
    return text.substr(text.find('\n') + 1);
  }
  const std::unique_ptr<io::Input> input =
      io::decode_input(io::open_input(path), options.text("encoding").value_or(""), path);
  while (size < most_bytes) {
    const size_t got = input->read(text.data() + size, most_bytes - size);
    if (got == 0) return text.substr(0, size);
    size += got;
  }
  return text.substr(0, std::min(text.rfind('\n'), most_bytes - 1) + 1);
}

Job::Job(const fs::path& script, std::vector<std::string> flows, std::unique_ptr<run::Session> session,
         const fs::path& scratch)
    : script_(&workspace_.open(script)), session_(std::move(session)) {
  session_->environment.wanted = flows;
  program_ = compile_to_run(*script_, *session_);
  const std::vector<size_t> chosen = run::choose_flows(program_, flows);
  refuse_pipes(program_, chosen);
  for (int count = 0; plan::Flow & flow : program_.flows) {
    for (std::optional<plan::Target>* target : {&flow.into, &flow.rejects}) {
      if (!*target || (*target)->endpoint.path != "-") continue;
      (*target)->endpoint.path = scratch / fmt::format("output_{}", ++count);
      fs::remove((*target)->endpoint.path);
    }
  }
  thread_ = std::jthread([this, chosen] { work(chosen); });
}

Job::~Job() { cancel(); }

void Job::work(const std::vector<size_t>& flows) {
  constexpr size_t most_warnings = 100;
  session_->watch(is_cancelled_);
  session_->on_start = [this](std::optional<uint64_t> bytes) {
    const std::lock_guard lock(mutex_);
    progress_.bytes_total = bytes;
  };
  session_->on_pulse = [this](run::Pulse pulse) {
    const std::lock_guard lock(mutex_);
    progress_.result.flows = std::move(pulse.outcome.flows);
  };
  session_->connectors.context().warn = [this](const std::string& message) {
    const std::lock_guard lock(mutex_);
    if (progress_.warnings.size() < most_warnings) progress_.warnings.push_back(message);
  };
  run::Result result;
  try {
    result = run::execute(program_, flows, *session_);
  } catch (const Failure& failure) {
    result.failure = failure;
  } catch (const std::exception& error) {
    result.failure = Failure(codes::refused, error.what());
  }
  const double seconds = progress().seconds;
  const std::lock_guard lock(mutex_);
  progress_.is_running = false;
  progress_.is_cancelled = is_cancelled_;
  progress_.seconds = seconds;
  progress_.bytes_read = session_->connectors.context().bytes_read;
  progress_.result = std::move(result);
  // Its locks and connections go with it.
  session_.reset();
}

Job::Progress Job::progress() const {
  const std::lock_guard lock(mutex_);
  Progress now = progress_;
  if (!now.is_running) return now;
  now.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  now.bytes_read = session_->connectors.context().bytes_read;
  return now;
}

}  // namespace tenon::ide::canvas
