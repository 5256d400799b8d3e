#include "run/follow/follow.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <algorithm>
#include <chrono>
#include <filesystem>

#include "base/codes.h"
#include "plan/endless.h"
#include "run/follow/stream_targets.h"
#include "run/machine.h"
#include "run/source_endpoints.h"

namespace tenon::run {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Commit = StreamTargets::Commit;

constexpr size_t least_round = size_t{64} << 10;
constexpr size_t most_round = size_t{256} << 20;
constexpr size_t long_backlog = size_t{4} << 20;
/// A round is sized to take about this long, so that a signal is heard soon.
constexpr auto round_time = 200ms;
constexpr auto longest_sleep = 250ms;

bool is_interrupted(const Session& session) { return session.settings.interrupted && *session.settings.interrupted; }

/// Work between rounds that takes no more than a tenth of the time, unless it would then wait for many seconds.
struct Chore {
  bool is_due() const { return pending && Clock::now() >= due; }
  Clock::duration time_left() const {
    return pending ? std::clamp<Clock::duration>(due - Clock::now(), 0ms, longest_sleep) : longest_sleep;
  }
  void postpone(Clock::time_point started, Clock::duration least) {
    pending = false;
    due = Clock::now() + std::clamp<Clock::duration>(10 * (Clock::now() - started), least, 5s);
  }

  bool pending = false;
  Clock::time_point due;
};

/// One try: from a checkpoint until a signal or a failure.
class Follower final : public SourceEndpoints {
 public:
  Follower(const plan::Program& program, const std::vector<size_t>& flows, Session& session, CheckpointFile& file)
      : SourceEndpoints(program, session), flows_(flows), targets_(program, flows, session, file) {}

  Result perform() {
    refuse_to_leave_flows_behind();
    engine::Settings settings = session_.settings;
    settings.interrupted = nullptr;
    Result result{engine::execute(program_, flows_, *this, settings)};
    result.targets = targets_.outcomes(result.failure && !result.failure->may_pass);
    return result;
  }

  bool has_progressed() const { return rounds_saved_ > 0; }

  formats::Writer& target(size_t flow) override { return targets_.writer(flow, false); }
  formats::Writer& rejects(size_t flow) override { return targets_.writer(flow, true); }
  bool follows() const override { return true; }
  std::string saved_steps() override { return session_.forgets_steps ? "" : targets_.resumed().steps; }

  std::unique_ptr<formats::Reader> open_source(size_t index, const Usage& usage) override {
    const plan::Source& source = program_.sources[index];
    if (!plan::is_endless(source.endpoint)) return SourceEndpoints::open_source(index, usage);
    std::unique_ptr<connect::Feed> feed =
        session_.connectors.of(source.endpoint).open_feed(source.endpoint, usage, saved_position(source));
    feeds_.push_back({&source, feed.get()});
    return feed;
  }

  std::optional<int64_t> next_round(const engine::Paused& paused) override {
    if (round_start_) end_round();
    for (;; sleep()) {
      const bool is_last = is_interrupted(session_) || paused.is_complete();
      if (is_last) {
        save(paused, Commit::Last);
        return std::nullopt;
      }
      if (to_disk_.is_due() || targets_.needs_rotation()) save(paused, Commit::ToDisk);
      if (quick_.is_due()) save(paused, Commit::Quick);
      const bool has_input = begin_round();
      if (session_.on_pulse) session_.on_pulse(pulse(paused));
      if (has_input) return microseconds_since_epoch();
    }
  }

 private:
  struct OpenFeed {
    const plan::Source* source;
    connect::Feed* feed;
  };

  /// All flows share their source's position, so one that stayed out would never see these rows.
  void refuse_to_leave_flows_behind() const {
    for (size_t index = 0; index < program_.flows.size(); ++index) {
      const plan::Flow& flow = program_.flows[index];
      if (!flow.into || !plan::is_endless(program_, flow.rows) || std::ranges::count(flows_, index)) continue;
      if (!std::ranges::count(targets_.resumed().flows, flow.name)) continue;
      Failure failure(
          codes::unusable_state,
          fmt::format("`{}` ran with this state before, and would miss what is read without it", flow.name));
      failure.hint = "run it too, or give this run its own --state";
      throw failure;
    }
  }

  std::string place_of(const plan::Source& source) const {
    connect::Connector& connector = session_.connectors.of(source.endpoint);
    if (&connector != &session_.connectors.files()) return connector.describe(source.endpoint);
    return std::filesystem::absolute(source.endpoint.path).lexically_normal();
  }

  /// By the source's name, or, if it was renamed, by what it reads.
  std::string_view saved_position(const plan::Source& source) const {
    const auto& saved = targets_.resumed().sources;
    auto found = saved.find(source.name);
    if (found == saved.end()) {
      found = std::ranges::find(saved, place_of(source), [](const auto& entry) { return entry.second.place; });
    }
    return found == saved.end() ? std::string_view() : found->second.position;
  }

  bool begin_round() {
    const size_t bytes = std::max(least_round, std::min(round_bytes_, targets_.rotation_size() / 8));
    bool has_input = false;
    for (const OpenFeed& open : feeds_) has_input |= open.feed->begin_round(bytes);
    if (!has_input) return false;
    round_start_ = Clock::now();
    targets_.open_for_round();
    return true;
  }

  void end_round() {
    for (const OpenFeed& open : feeds_) open.feed->end_round();
    const auto time = Clock::now() - *std::exchange(round_start_, std::nullopt);
    const auto is_behind_by = [&](uint64_t amount) {
      return std::ranges::any_of(feeds_, [&](const OpenFeed& open) { return open.feed->lag() > amount; });
    };
    if (time < round_time / 2 && is_behind_by(0)) round_bytes_ = std::min(most_round, 2 * round_bytes_);
    if (time > round_time * 2) round_bytes_ = std::max(least_round, round_bytes_ / 2);
    to_disk_.pending = true;
    // In a long backlog nobody waits for the latest row, and the checkpoints to disk are enough.
    quick_.pending = targets_.allows_quick_commit() && !is_behind_by(long_backlog);
    ++rounds_;
  }

  void save(const engine::Paused& paused, Commit kind) {
    const Clock::time_point start = Clock::now();
    Checkpoint checkpoint{.steps = paused.save_steps()};
    for (const size_t flow : flows_) checkpoint.flows.push_back(program_.flows[flow].name);
    for (const auto& [source, feed] : feeds_) checkpoint.sources[source->name] = {place_of(*source), feed->position()};
    targets_.commit(std::move(checkpoint), kind);
    session_.forgets_steps = false;
    rounds_saved_ = rounds_;
    quick_.pending = false;
    if (kind == Commit::Quick) return quick_.postpone(start, 0ms);
    for (const OpenFeed& open : feeds_) open.feed->confirm();
    to_disk_.postpone(start, targets_.allows_quick_commit() ? 1000ms : 0ms);
  }

  void sleep() const {
    std::vector<pollfd> watched;
    for (const OpenFeed& open : feeds_) watched.push_back({open.feed->descriptor(), POLLIN});
    const Clock::duration time = std::min(quick_.time_left(), to_disk_.time_left());
    ::poll(watched.data(), watched.size(),
           static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(time).count()));
  }

  Pulse pulse(const engine::Paused& paused) const {
    Pulse pulse{paused.outcome(), paused.waiting()};
    for (const auto& [source, feed] : feeds_) pulse.lags[source->name] = feed->lag();
    return pulse;
  }

  const std::vector<size_t>& flows_;
  StreamTargets targets_;
  /// The engine owns the feeds.
  std::vector<OpenFeed> feeds_;
  size_t round_bytes_ = size_t{1} << 20;
  std::optional<Clock::time_point> round_start_;
  size_t rounds_ = 0;
  size_t rounds_saved_ = 0;
  Chore quick_;
  Chore to_disk_{.pending = true};
};

/// Every followed file stays open.
void allow_many_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Result follow(const plan::Program& program, const std::vector<size_t>& flows, Session& session) {
  constexpr std::chrono::milliseconds shortest_wait = 100ms;
  constexpr std::chrono::milliseconds longest_wait = 30s;
  allow_many_files();
  std::optional<CheckpointFile> file;
  for (auto wait = shortest_wait;; wait = std::min(2 * wait, longest_wait)) {
    Result result;
    try {
      if (!file) file.emplace(session.connectors.context().state_prefix);
      Follower follower(program, flows, session, *file);
      result = follower.perform();
      if (follower.has_progressed()) wait = shortest_wait;
    } catch (const Failure& failure) {
      result.failure = failure;
      for (const size_t flow : flows) result.flows.push_back({.flow = flow, .error = failure});
    }
    if (!result.failure || !result.failure->may_pass) return result;
    session.connectors.disconnect();
    if (const auto& warn = session.connectors.context().warn) {
      warn(
          fmt::format("{}; trying again in {:g} s", result.failure->message, static_cast<double>(wait.count()) / 1000));
    }
    for (const auto end = Clock::now() + wait; Clock::now() < end && !is_interrupted(session);) ::poll(nullptr, 0, 50);
    if (!is_interrupted(session)) continue;
    // Nothing is lost: the next run starts from the checkpoint.
    result.failure.reset();
    return result;
  }
}

}  // namespace tenon::run
