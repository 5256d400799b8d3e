#include "engine/steps/saved_step.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::engine {

std::string signature_of(Location at) {
  std::string text(at.text());
  std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; });
  return text + ';';
}

void SavedSteps::add(const std::string& flow, const std::string& kind, SavedStep& step) {
  // Steps are made from the last to the first.
  for (size_t number = 1;; ++number) {
    const std::string place = number == 1 ? "" : fmt::format(" (number {} from the end)", number);
    if (steps_.try_emplace(fmt::format("the {} step{} of `{}`", kind, place, flow), &step).second) return;
  }
}

std::string SavedSteps::save() const {
  SavedWriter all;
  for (const auto& [name, step] : steps_) {
    SavedWriter own;
    step->save(own);
    if (own.bytes.empty()) continue;
    all.text(name);
    all.text(step->signature());
    all.text(own.bytes);
  }
  return std::move(all.bytes);
}

void SavedSteps::load(std::string_view bytes, Crew& crew) {
  Worker worker{crew, 0};
  for (SavedReader all(bytes); !all.at_end();) {
    const std::string_view name = all.text();
    const std::string_view signature = all.text();
    SavedReader own(all.text());
    const auto step = steps_.find(name);
    if (step != steps_.end() && step->second->signature() == signature) {
      step->second->load(own, worker);
      continue;
    }
    Failure failure(codes::unusable_state, fmt::format("cannot resume: {} has {}, and what it had saved would be lost",
                                                       name, step == steps_.end() ? "gone" : "changed"));
    failure.hint = "undo that change, or run once with --forget-steps to go on without what the steps had saved";
    throw failure;
  }
}

size_t SavedSteps::waiting() const {
  size_t count = 0;
  for (const auto& [name, step] : steps_) count += step->waiting();
  return count;
}

}  // namespace tenon::engine
