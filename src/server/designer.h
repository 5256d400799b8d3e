#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "ide/canvas/job.h"
#include "ide/canvas/studio.h"

namespace tenon::server {

using Json = nlohmann::json;
using Path = std::filesystem::path;
using namespace ide::canvas;

struct PendingPlan;

/// What requests work on, and how they spell what they share.
struct Designer : Studio {
  using Studio::Studio;

  Path path_of(const Json& relative) const { return folder().resolve(relative.get<std::string>()); }
  View view_of(const Json& view) const;
  /// Throws unless the page has seen the file's latest text.
  void require_revision(const Path& path, const Json& revision);

  Json spell(const View& view) const;
  /// Null for a function outside the folder.
  Json spell(const project::Definition& function) const;
  Json spell(const Diagnostic& diagnostic, const project::Scope* within = nullptr);
  Json spell(const Failure& failure) const;
  Json spell_range(const Path& path, Span span) { return spell_range(shown(path), span); }
  static Json spell_range(const ShownText& text, Span span);

  bool is_sample = false;
  std::unique_ptr<Job> job;
  std::shared_ptr<PendingPlan> plan;
  int plan_count = 0;
};

using Handlers = std::map<std::string_view, Json (*)(Designer&, const Json& ask)>;

/// Each is in the file of its name.
Handlers document_requests();
Handlers canvas_requests();
Handlers gesture_requests();
Handlers typing_requests();
Handlers function_requests();
Handlers run_requests();
Handlers sync_requests();

Json spell_canvas(Designer& designer, const View& view);
/// The answer to a request that changed text. `named` is the file that it was about, if any.
Json spell_changed(Designer& designer, const std::vector<Path>& changed, const Path& named = {});
/// For colouring the part of a tree's text that starts at `origin` on the page.
Json spell_tokens(const syntax::Tree& tree, const ShownText& text, Span part, uint32_t origin);

/// "" if it is absent.
std::string text_at(const Json& object, const char* key);
std::optional<std::string> optional_text(const Json& object, const char* key);
std::map<std::string, std::string> texts_at(const Json& object, const char* key);
/// Sets it unless it is empty, null or false.
void put(Json& object, const char* key, Json value);

}  // namespace tenon::server
