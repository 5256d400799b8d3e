#include <fmt/format.h>
#include <algorithm>

#include "engine/steps/extract_parts.h"
#include "engine/steps/stream_steps.h"
#include "engine/store/waiting_matches.h"

namespace tenon::engine {
namespace {

using Match = WaitingMatches::Match;

constexpr size_t batch_rows = 4096;

class ExtractStep final : public StreamStep {
 public:
  ExtractStep(const plan::Extract& extract, const StepSetting& setting, Warn warn, Operator& next)
      : StreamStep(next),
        extract_(extract),
        setting_(setting),
        warn_(std::move(warn)),
        parts_(extract, setting.context) {}

  void push(Batch& batch, Worker& worker, bool last) override {
    std::vector<std::span<const Played>> played;
    // A row with a fault plays no part, so the parts are worked out again without it.
    for (Faults faults; played.empty() || !faults.empty();) {
      batch.drop_faulty(std::exchange(faults, {}));
      played.clear();
      for (size_t part = 0; part < extract_.parts.size(); ++part)
        played.push_back(parts_.play(part, *batch.frame, faults));
    }
    Results results{batch.arena()};
    {
      const Turn turn(turnstile_, worker, last);
      auto bad = batch.bad.begin();
      for (uint32_t row = 0; row <= batch.size(); ++row) {
        for (; bad != batch.bad.end() && bad->position == row; ++bad) bad->position = results.size();
        take_row(row, played, results);
      }
    }
    hand_on(results, std::move(batch.bad), worker, last);
  }

  void finish(Crew& crew) override {
    PerWorker<std::optional<Results>> results(setting_.room.threads());
    const auto fetch = [&](Worker& worker) {
      Results& some = results[worker].emplace(worker.arena);
      while (waiting_.size() > 0 && some.size() < batch_rows) expire(*waiting_.oldest(), some);
      return some.size() > 0 && next_.wants_more();
    };
    crew.run(fetch, [&](Worker& worker) { hand_on(*results[worker], {}, worker, true); });
    next_.finish(crew);
  }

  std::string signature() const override { return parts_.signature(); }
  size_t waiting() const override { return waiting_.size(); }

  void save(SavedWriter& saved) override {
    for (const Match* match : waiting_.in_queue_order()) {
      // The first part's time is saved, so that a changed `within:` counts for these too.
      saved.number(WaitingMatches::deadline_of(*match) - extract_.within);
      saved.number(static_cast<int64_t>(WaitingMatches::arrival_of(*match)));
      saved.number(static_cast<int64_t>(match->parts));
      saved.text(match->bytes);
    }
  }

  void load(SavedReader& saved, Worker&) override {
    while (!saved.at_end()) {
      const int64_t time = saved.number();
      const uint64_t arrival = saved.size();
      arrivals_ = std::max(arrivals_, arrival + 1);
      Match& match = waiting_.add(time + extract_.within, arrival);
      match.parts = saved.size();
      match.bytes = saved.text();
      parts_.next_key(match.bytes, match.parts, key_);
      waiting_.set_key(match, key_);
    }
  }

 private:
  /// Matches that are complete or have expired, as `ExtractParts::bind` takes them.
  struct Results {
    explicit Results(Arena& arena) : arena(arena) {}
    uint32_t size() const { return static_cast<uint32_t>(matches.size()); }
    void add(const Match& match, std::string_view last_part) {
      char* out = arena.reserve(1 + match.bytes.size() + last_part.size());
      *out++ = static_cast<char>(match.parts + !last_part.empty());
      out = std::ranges::copy(last_part, std::ranges::copy(match.bytes, out).out).out;
      matches.push_back(arena.keep(out).data());
    }

    Arena& arena;
    std::vector<const char*> matches;
  };

  /// A row that could play several parts takes the latest that it can, and is then used up.
  void take_row(uint32_t row, std::vector<std::span<const Played>>& played, Results& results) {
    const auto plays = [&](std::span<const Played> rows) { return !rows.empty() && rows[0].row == row; };
    for (const std::span<const Played> rows : played) {
      while (plays(rows) && waiting_.size() > 0 && WaitingMatches::deadline_of(*waiting_.oldest()) < rows[0].time) {
        expire(*waiting_.oldest(), results);
      }
    }
    bool used = false;
    for (size_t part = played.size(); part-- > 0;) {
      if (!plays(played[part])) continue;
      if (!used && part > 0) used = join(played[part][0], results);
      if (!used && part == 0) start(played[part][0], results);
      played[part] = played[part].subspan(1);
    }
  }

  bool join(const Played& part, Results& results) {
    Match* match = part.key.empty() ? nullptr : waiting_.first_with(part.key);
    // Times may go back, but not by more than `within`.
    while (match && WaitingMatches::deadline_of(*match) - part.time > 2 * extract_.within)
      match = waiting_.behind(*match);
    if (!match) return false;
    if (match->parts + 1 == extract_.parts.size()) {
      results.add(*match, part.kept);
      waiting_.remove(*match);
      return true;
    }
    match->bytes += part.kept;
    parts_.next_key(match->bytes, ++match->parts, key_);
    waiting_.set_key(*match, key_);
    return true;
  }

  void start(const Played& part, Results& results) {
    using enum plan::Extract::Duplicates;
    parts_.next_key(part.kept, 1, key_);
    if (Match* earlier = extract_.duplicates == Queue ? nullptr : waiting_.first_with(key_)) {
      if (extract_.duplicates == Oldest) return;
      waiting_.remove(*earlier);
    }
    Match& match = waiting_.add(part.time + extract_.within, arrivals_++);
    match.parts = 1;
    match.bytes = part.kept;
    waiting_.set_key(match, key_);
    if (waiting_.size() <= extract_.buffer) return;
    expire(*waiting_.oldest(), results);
    if (std::exchange(has_warned_, true)) return;
    warn_(fmt::format("{}: more than {} matches are waiting, so the oldest expire early; `buffer:` allows more",
                      setting_.tally.trace, extract_.buffer));
  }

  void expire(Match& match, Results& results) {
    if (extract_.timeouts) results.add(match, {});
    waiting_.remove(match);
  }

  void hand_on(const Results& results, std::vector<BadRecord> bad, Worker& worker, bool last) {
    auto record = bad.begin();
    for (size_t begin = 0, end = 0; begin == 0 || begin < results.size(); begin += batch_rows) {
      end = std::min<size_t>(begin + batch_rows, results.size());
      Batch batch{&Frame::make(results.arena, end - begin, setting_.slot_count)};
      parts_.bind(std::span(results.matches).subspan(begin, end - begin), *batch.frame);
      for (; record != bad.end() && record->position <= end; ++record) {
        batch.bad.emplace_back(std::move(*record)).position -= static_cast<uint32_t>(begin);
      }
      next_.push(batch, worker, last && end == results.size());
    }
  }

  const plan::Extract& extract_;
  StepSetting setting_;
  Warn warn_;
  ExtractParts parts_;
  Turnstile turnstile_;
  WaitingMatches waiting_;
  uint64_t arrivals_ = 0;
  std::string key_;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<StreamStep> make_extract(const plan::Extract& extract, const StepSetting& setting, Warn warn,
                                         Operator& next) {
  return std::make_unique<ExtractStep>(extract, setting, std::move(warn), next);
}

}  // namespace tenon::engine
