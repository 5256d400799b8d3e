#include "run/follow/checkpoint.h"

#include <fmt/format.h>
#include <fstream>
#include <random>

#include "base/fault.h"
#include "base/saved.h"

namespace tenon::run {
namespace {

constexpr int state_version = 1;

std::string to_bytes(const Checkpoint& checkpoint) {
  SavedWriter saved;
  saved.text(checkpoint.mark_name);
  saved.number(checkpoint.number);
  saved.number(std::ssize(checkpoint.flows));
  for (const std::string& flow : checkpoint.flows) saved.text(flow);
  saved.number(std::ssize(checkpoint.sources));
  for (const auto& [name, source] : checkpoint.sources) {
    for (const std::string* text : {&name, &source.place, &source.position}) saved.text(*text);
  }
  saved.text(checkpoint.steps);
  saved.text(checkpoint.file_lengths);
  return std::move(saved.bytes);
}

Checkpoint from_bytes(std::string_view bytes) {
  SavedReader saved(bytes);
  Checkpoint checkpoint{std::string(saved.text()), saved.number()};
  for (size_t count = saved.size(); count > 0; --count) checkpoint.flows.emplace_back(saved.text());
  for (size_t count = saved.size(); count > 0; --count) {
    const std::string name(saved.text());
    checkpoint.sources[name] = {std::string(saved.text()), std::string(saved.text())};
  }
  checkpoint.steps = saved.text();
  checkpoint.file_lengths = saved.text();
  return checkpoint;
}

}  // namespace

CheckpointFile::CheckpointFile(const std::string& state_prefix)
    : file_(state_prefix + ".follow", state_version),
      jottings_{{file_.path() + ".a", state_version}, {file_.path() + ".b", state_version}} {
  std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), boot_);
}

Checkpoint CheckpointFile::newest_jotted(Checkpoint newest) const {
  for (const io::StateFile& jotting : jottings_) {
    try {
      const std::string bytes = jotting.load().value_or("");
      SavedReader saved(bytes);
      if (bytes.empty() || boot_.empty() || saved.text() != boot_) continue;
      Checkpoint jotted = from_bytes(saved.text());
      if (jotted.mark_name == newest.mark_name && jotted.number > newest.number) newest = std::move(jotted);
    } catch (const Failure&) {
      // It was being written when the run ended.
    }
  }
  return newest;
}

void CheckpointFile::jot(const Checkpoint& checkpoint) {
  SavedWriter saved;
  saved.text(boot_);
  saved.text(to_bytes(checkpoint));
  jottings_[jotted_++ % 2].jot(saved.bytes);
}

Checkpoint CheckpointFile::load(const std::function<std::optional<int64_t>(const std::string&)>& read_mark) {
  const std::optional<std::string> bytes = file_.load();
  if (!bytes) {
    std::random_device random;
    const Checkpoint first{fmt::format("{:08x}{:08x}{:08x}", random(), random(), random())};
    save(first, false);
    return first;
  }
  SavedReader saved(*bytes);
  latest_ = saved.text();
  const Checkpoint newest = from_bytes(latest_);
  if (saved.at_end()) return newest_jotted(newest);
  if (read_mark(newest.mark_name).value_or(newest.number) >= newest.number) return newest;
  latest_ = saved.text();
  return from_bytes(latest_);
}

void CheckpointFile::save(const Checkpoint& checkpoint, bool awaits_mark) {
  const std::string earlier = std::exchange(latest_, to_bytes(checkpoint));
  SavedWriter saved;
  saved.text(latest_);
  if (awaits_mark) saved.text(earlier);
  file_.save(saved.bytes);
}

}  // namespace tenon::run
