#include "run/spark.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <list>
#include <thread>

#include "base/usage_error.h"
#include "engine/codes.h"
#include "run/pushdown/pushdown.h"
#include "run/selection.h"

namespace tenon::run {
namespace {

namespace fs = std::filesystem;

/// A new folder, which goes away with all that is in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent) {
    std::error_code ignored;
    fs::create_directories(parent, ignored);
    std::string name = parent / ".tenon-spark-XXXXXX";
    if (!::mkdtemp(name.data()))
      throw Failure(codes::cannot_write, fmt::format("cannot write in {}: {}", parent.string(), std::strerror(errno)));
    path_ = fs::absolute(name);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Where Spark writes a file target until every flow has succeeded.
class StagedParts {
 public:
  explicit StagedParts(const std::string& target) : target_(fs::absolute(target)), beside_(target_.parent_path()) {
    std::error_code error;
    // Workers may run as other users, who get what they would beside the target.
    fs::permissions(beside_.path(), fs::status(target_.parent_path(), error).permissions(), error);
    if (fs::exists(target_, error) && !fs::is_directory(target_, error) && !fs::is_regular_file(target_, error)) {
      throw usage_error(fmt::format("Spark writes a folder of parts, which cannot take the place of {}", target));
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(target_, error)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("part-") || name == "_SUCCESS" || (name.starts_with('.') && name.ends_with(".crc")))
        continue;
      throw usage_error(
          fmt::format("the folder {} would be replaced, but {} in it is not a part that Spark wrote", target, name));
    }
  }

  std::string path() const { return beside_.path() / "parts"; }

  void commit() const {
    std::error_code error;
    const fs::path old = beside_.path() / "old";
    if (fs::exists(target_, error)) fs::rename(target_, old, error);
    if (!error) fs::rename(path(), target_, error);
    if (!error) return;
    const std::string why = error.message();
    fs::rename(old, target_, error);
    throw Failure(codes::cannot_write, fmt::format("cannot put the parts at {}: {}", target_.string(), why));
  }

 private:
  fs::path target_;
  ScratchFolder beside_;
};

pid_t start_spark(std::vector<std::string> words, const fs::path& log, const fs::path& folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // Java reads the script, and spells file names, by the locale.
  ::setenv("LC_ALL", "C.UTF-8", 1);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (!error) return child;
  Failure failure(codes::engine_failed, fmt::format("cannot start {}: {}", words[0], std::strerror(error)));
  failure.hint = "put Spark 4's `bin` on the PATH, or set SPARK_HOME";
  throw failure;
}

bool succeeds(pid_t child, const std::atomic<bool>* interrupted) {
  int status = 0;
  bool is_stopped = false;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (interrupted && *interrupted && !std::exchange(is_stopped, true)) ::kill(child, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  if (interrupted && *interrupted) throw Failure(codes::interrupted, "the run was interrupted");
  return status == 0;
}

/// Spark's log is long, and also repeats the SQL, with the text of every message that it might raise.
Failure explain_failure(const fs::path& log, const std::vector<Failure>& faults) {
  constexpr size_t longest = 600;
  std::ifstream lines(log);
  std::string cause;
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (line.contains("[USER_RAISED_EXCEPTION]")) {
      if (std::optional<Failure> fault = sql::find_fault(faults, line)) return *fault;
    }
    if (line.empty() || line.starts_with('\t')) continue;
    if (line.contains("SQLSTATE") || (cause.empty() && (line.contains("Exception") || line.contains(" ERROR "))))
      cause = line;
    last = line;
  }
  return {codes::engine_failed, "Spark failed: " + (cause.empty() ? last : cause).substr(0, longest)};
}

void check_sources(const plan::Program& program, const std::vector<size_t>& flows, Session& session) {
  for (const size_t index : find_reach(program, flows).sources) {
    const plan::Endpoint& source = program.sources[index].endpoint;
    // A missing file fails now, not once Spark has started.
    if (!source.connection) session.connectors.of(source).source_size(source);
    for (const size_t flow : flows) {
      const plan::Endpoint& target = program.flows[flow].into->endpoint;
      if (!source.connection || !target.connection || source.subject != target.subject ||
          *source.connection != *target.connection)
        continue;
      throw as_failure({"the run also reads this table, which Spark would not keep as it was", target.at},
                       program.flows[flow], "Spark");
    }
  }
}

}  // namespace

void run_on_spark(const plan::Program& program, const std::vector<size_t>& flows,
                  const std::optional<std::string>& master, Session& session) {
  const sql::Settings settings{.dialect = &sql::spark_dialect(), .now = session.settings.now};
  std::string script(settings.dialect->preamble);
  std::vector<Failure> faults;
  std::list<StagedParts> staged;
  for (const size_t index : flows) {
    const plan::Flow& flow = program.flows[index];
    const plan::Endpoint& target = flow.into->endpoint;
    try {
      if (!sql::reaches_target(flow, settings, nullptr))
        throw sql::Refusal{"Spark writes only files and its own tables", target.at};
      sql::Translation translation = sql::translate_flow(program, flow, settings);
      if (!target.connection) {
        session.connectors.files().claims().claim(target.path);
        translation = sql::translate_flow(program, flow, settings, staged.emplace_back(target.path).path());
      }
      script += sql::as_script(translation);
      std::ranges::move(translation.faults, std::back_inserter(faults));
    } catch (const sql::Refusal& refusal) {
      throw as_failure(refusal, flow, "Spark");
    }
  }
  check_sources(program, flows, session);
  const bool needs_catalogue = uses_spark_tables(program, flows);
  const ScratchFolder work(session.settings.spill_folder);
  if (!(std::ofstream(work.path() / "job.sql") << script << std::flush))
    throw Failure(codes::cannot_write, "cannot write in " + work.path().string());
  const std::optional<std::string> home = session.environment.variable("SPARK_HOME");
  std::vector<std::string> words = {home ? *home + "/bin/spark-sql" : "spark-sql"};
  if (master) words.insert(words.end(), {"--master", *master});
  if (!needs_catalogue) words.insert(words.end(), {"--conf", "spark.sql.catalogImplementation=in-memory"});
  words.insert(words.end(), {"-f", work.path() / "job.sql"});
  // Unless its settings say otherwise, Spark keeps its catalogue in the current folder.
  const pid_t child = start_spark(std::move(words), work.path() / "log", needs_catalogue ? "." : work.path());
  if (!succeeds(child, session.settings.interrupted)) throw explain_failure(work.path() / "log", faults);
  for (const StagedParts& parts : staged) parts.commit();
}

}  // namespace tenon::run
