#pragma once

#include <map>
#include <string>

#include "base/saved.h"
#include "engine/store/row_codec.h"
#include "engine/work/crew.h"

namespace tenon::engine {

/// A step of a following flow that remembers something from one row to the next. It is asked between passes.
class SavedStep {
 public:
  virtual ~SavedStep() = default;
  /// What is saved fits only a step with the same signature.
  virtual std::string signature() const = 0;
  /// Writes nothing if there is nothing to remember.
  virtual void save(SavedWriter& saved) = 0;
  virtual void load(SavedReader& saved, Worker& worker) = 0;
  /// The matches or groups that wait in it.
  virtual size_t waiting() const { return 0; }
};

/// Script text for a signature, which formatting leaves alone.
std::string signature_of(Location at);

/// A packed row from saved bytes, with the padding that it needs.
inline const char* load_row(SavedReader& saved, Arena& arena) { return arena.copy(saved.text()).data(); }

/// The saved steps of a run, each named by its flow, its kind and its place among those of that kind.
class SavedSteps {
 public:
  void add(const std::string& flow, const std::string& kind, SavedStep& step);

  std::string save() const;
  /// Throws if the script has changed so that something saved would be lost.
  void load(std::string_view bytes, Crew& crew);
  size_t waiting() const;

 private:
  std::map<std::string, SavedStep*, std::less<>> steps_;
};

}  // namespace tenon::engine
