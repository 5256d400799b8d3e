#include "ide/canvas/studio.h"

#include <fmt/format.h>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>

#include "base/codes.h"

namespace tenon::ide::canvas {
namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(std::string_view name) {
  std::error_code ignored;
  std::string path = fs::temp_directory_path(ignored) / fmt::format("{}-XXXXXX", name);
  if (!::mkdtemp(path.data())) {
    throw Failure(codes::cannot_write, fmt::format("cannot make a temporary folder: {}", std::strerror(errno)));
  }
  path_ = fs::absolute(path);
}

TemporaryFolder::~TemporaryFolder() {
  if (std::error_code ignored; !is_kept_) fs::remove_all(path_, ignored);
}

Studio::Studio(const Path& root) : folder_(root), documents_(folder_), checking_(start_session(check::Purpose::Check)) {
  checking_->environment.describe = [this](const plan::Endpoint& endpoint, bool must_exist) {
    constexpr std::chrono::seconds memory{3};
    const auto now = std::chrono::steady_clock::now();
    std::erase_if(described_, [&](const auto& entry) { return now - entry.second.at > memory; });
    const auto [known, is_new] = described_.try_emplace(
        fmt::format("{}\n{}\n{}\n{}", endpoint.connection->address, endpoint.format, endpoint.subject, must_exist));
    Described& described = known->second;
    if (is_new) {
      try {
        described.table = start_session(check::Purpose::Check)->environment.describe(endpoint, must_exist);
      } catch (const Failure& failure) {
        described.failure = failure;
      }
      described.at = std::chrono::steady_clock::now();
    }
    if (described.failure) throw Failure(*described.failure);
    return described.table;
  };
}

std::unique_ptr<run::Session> Studio::start_session(check::Purpose purpose) const {
  auto session = std::make_unique<run::Session>(check::Purpose::Check);
  session->environment.purpose = purpose;
  session->environment.admits = [this](const std::string& path) { return folder_.holds(path); };
  return session;
}

void Studio::use_samples(run::Session& session, const std::map<std::string, std::string>& samples) const {
  for (size_t count = 0; const auto& [source, text] : samples) {
    const Path path = scratch() / fmt::format("sample_{}", ++count);
    // The mark says that it is UTF-8, whatever the source's own encoding.
    std::ofstream(path, std::ios::binary) << "\xEF\xBB\xBF" << text;
    session.environment.inputs[source] = path;
  }
}

void Studio::drop_stale() {
  if (std::exchange(generation_, documents_.generation()) == documents_.generation()) return;
  sheet_.reset();
  shown_.clear();
  diagnostics_.clear();
}

const project::Scope& Studio::file(const Path& path) {
  drop_stale();
  documents_.open(path);
  const project::Scope& scope = workspace().open(path);
  if (shown_.try_emplace(path, scope.tree()).second) secrets_.learn(scope);
  return scope;
}

const ShownText& Studio::shown(const Path& path) {
  file(path);
  return shown_.at(path);
}

const Diagnostics& Studio::diagnostics(const Path& path) {
  const project::Scope& scope = file(path);
  if (const auto known = diagnostics_.find(path); known != diagnostics_.end()) return known->second;
  Diagnostics all = scope.diagnostics();
  for (Diagnostic& found : check::check_script(scope, checking_->environment).diagnostics)
    all.push_back(std::move(found));
  return diagnostics_[path] = std::move(all);
}

Sheet& Studio::sheet(const View& view) {
  file(view.path);
  if (!sheet_ || sheet_->view() != view) {
    sheet_ = std::make_unique<Sheet>(workspace(), checking_->environment, view);
    sheet_->attach(diagnostics(view.path));
  }
  return *sheet_;
}

}  // namespace tenon::ide::canvas
