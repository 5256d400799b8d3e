#include "run/check_all.h"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <set>

#include "run/session.h"

namespace tenon::run {
namespace {

/// Each thread parses every file for itself, so more of them would only cost memory.
constexpr size_t most_threads = 8;

/// Shares out the files: the first thread to come to one checks it.
class Checkers {
 public:
  Checkers(std::span<const std::string> paths, const check::Environment::Assignments& params)
      : paths_(paths), params_(params) {}

  /// Gives what could not be read.
  std::vector<Failure> work(project::Workspace& workspace) {
    std::vector<Failure> unreadable;
    for (const std::string& path : paths_) {
      const project::Listing listing = workspace.open_all(path);
      unreadable.insert(unreadable.end(), listing.unreadable.begin(), listing.unreadable.end());
      for (const project::Scope* script : listing.scopes)
        if (Diagnostics* found = claim(*script)) *found = check(*script);
    }
    return unreadable;
  }

  void collect(Findings& findings) const {
    findings.file_count = by_file_.size();
    std::set<std::tuple<std::string, uint32_t, std::string>> seen;
    for (const auto& [file, diagnostics] : by_file_) {
      for (const Diagnostic& each : diagnostics) {
        if (seen.emplace(each.at.to_string(), each.at.span.begin, each.message).second)
          findings.diagnostics.push_back(each);
      }
    }
  }

 private:
  Diagnostics* claim(const project::Scope& script) {
    const std::scoped_lock lock(mutex_);
    const auto [place, is_new] = by_file_.try_emplace(script.path().string());
    return is_new ? &place->second : nullptr;
  }

  Diagnostics check(const project::Scope& script) const {
    Session session(check::Purpose::Check);
    session.environment.params = params_;
    return compile(script, session.environment).diagnostics;
  }

  std::span<const std::string> paths_;
  const check::Environment::Assignments& params_;
  std::mutex mutex_;
  std::map<std::string, Diagnostics> by_file_;
};

}  // namespace

Findings check_all(std::span<const std::string> paths, const check::Environment::Assignments& params) {
  std::error_code missing;
  const bool is_one_file = paths.size() == 1 && !std::filesystem::is_directory(paths[0], missing);
  Findings findings;
  findings.workspaces.resize(is_one_file ? 1 : std::min(default_threads(), most_threads));
  for (auto& workspace : findings.workspaces) workspace = std::make_unique<project::Workspace>();

  Checkers checkers(paths, params);
  std::vector<std::future<void>> others;
  for (const auto& workspace : std::span(findings.workspaces).subspan(1)) {
    others.push_back(std::async(std::launch::async, [&] { checkers.work(*workspace); }));
  }
  findings.unreadable = checkers.work(*findings.workspaces[0]);
  for (std::future<void>& other : others) other.get();
  checkers.collect(findings);
  return findings;
}

}  // namespace tenon::run
