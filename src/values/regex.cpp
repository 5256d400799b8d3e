#include "values/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include "values/regex_runs.h"
#include "values/regex_translation.h"
#include "values/utf8.h"

namespace tenon {
namespace {

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};
using MachineCode = std::unique_ptr<pcre2_code, Releaser<pcre2_code_free>>;

// PCRE2 backtracks, and counts its steps afresh at each start. So it gets only short texts, and few steps; whatever it
// gives up on goes to RE2, which keeps the time linear.
constexpr size_t most_anchored_bytes = 8192;
constexpr size_t most_searched_bytes = 512;
constexpr uint32_t most_anchored_steps = 20'000;
constexpr uint32_t most_searched_steps = 1000;
constexpr int most_failures = 8;
// `RegexRuns` is given up once it has missed this many more texts than it has matched.
constexpr int64_t most_missed_runs = 1000;

MachineCode compile_to_machine_code(const std::string& pattern, uint32_t options) {
  const std::unique_ptr<pcre2_compile_context, Releaser<pcre2_compile_context_free>> context(
      pcre2_compile_context_create(nullptr));
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
  int error = 0;
  size_t place = 0;
  MachineCode code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(), options, &error, &place,
                                 context.get()));
  if (code && pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE) != 0) code.reset();
  return code;
}

/// Takes `(?<name>` for `(?P<name>`, as later releases of RE2 do. Nothing if the pattern has `\C`, which matches a
/// part of a character.
std::optional<std::string> prepare(std::string_view pattern) {
  std::string prepared;
  bool in_class = false;
  for (size_t size = 1; !pattern.empty(); pattern.remove_prefix(std::min(size, pattern.size()))) {
    if (pattern.starts_with("\\C")) return std::nullopt;
    size = 1;
    if (pattern.starts_with("\\Q")) {
      size = pattern.find("\\E");
    } else if (pattern[0] == '\\') {
      size = 2;
    } else if (in_class) {
      if (pattern.starts_with("[:") && pattern.contains(":]")) size = pattern.find(":]") + 2;
      in_class = pattern[0] != ']';
    } else if (pattern[0] == '[') {
      in_class = true;
      size = pattern.starts_with("[^]") ? 3 : pattern.starts_with("[]") ? 2 : 1;
    } else if (pattern.starts_with("(?<") && !pattern.starts_with("(?<=") && !pattern.starts_with("(?<!")) {
      prepared += "(?P<";
      size = 3;
      continue;
    }
    prepared += pattern.substr(0, size);
  }
  return prepared;
}

}  // namespace

struct Regex::Engines {
  Engines(const std::string& pattern, const RE2::Options& options) : linear(pattern, options) {}

  RE2 linear;
  std::optional<RegexRuns> runs;
  MachineCode for_utf8;
  MachineCode for_ascii;  ///< Faster, since every character is a byte.
  bool whole = false;
  bool anchored = false;
  std::vector<std::string> names;
};

std::expected<Regex, std::string> Regex::compile(std::string_view pattern, Settings settings) {
  const std::optional<std::string> prepared = prepare(pattern);
  if (!prepared) return std::unexpected("invalid escape sequence: \\C");
  RE2::Options options;
  options.set_log_errors(false);
  options.set_dot_nl(settings.dot_matches_newline);
  auto engines = std::make_shared<Engines>(*prepared, options);
  if (!engines->linear.ok()) return std::unexpected(engines->linear.error());
  engines->whole = settings.whole;
  engines->names.resize(static_cast<size_t>(engines->linear.NumberOfCapturingGroups()) + 1);
  for (const auto& [group, name] : engines->linear.CapturingGroupNames()) engines->names[group] = name;

  if (settings.just_in_time)
    engines->runs = RegexRuns::compile(*prepared, settings.whole, settings.dot_matches_newline);
  if (std::optional<std::string> same = settings.just_in_time ? translate_for_pcre(*prepared) : std::nullopt) {
    if (settings.whole) same = "(?:" + *same + ")\\z";
    const uint32_t flags = (settings.whole ? PCRE2_ANCHORED : 0) | (settings.dot_matches_newline ? PCRE2_DOTALL : 0);
    engines->for_utf8 = compile_to_machine_code(*same, flags | PCRE2_UTF);
    if (is_ascii(*same)) engines->for_ascii = compile_to_machine_code(*same, flags);
    uint32_t found = 0;
    if (engines->for_utf8) pcre2_pattern_info(engines->for_utf8.get(), PCRE2_INFO_ALLOPTIONS, &found);
    engines->anchored = found & PCRE2_ANCHORED;
  }
  Regex regex;
  regex.engines_ = std::move(engines);
  return regex;
}

std::string Regex::escape(std::string_view text) { return RE2::QuoteMeta({text.data(), text.size()}); }
size_t Regex::group_count() const { return engines_->names.size() - 1; }
const std::vector<std::string>& Regex::group_names() const { return engines_->names; }
bool Regex::is_machine_code() const { return engines_->for_utf8 != nullptr; }

struct Matcher::State {
  explicit State(std::shared_ptr<const Regex::Engines> compiled)
      : engines(std::move(compiled)),
        groups(engines->names.size()),
        match(pcre2_match_data_create(static_cast<uint32_t>(groups.size()), nullptr)),
        limits(pcre2_match_context_create(nullptr)),
        most_bytes(engines->anchored ? most_anchored_bytes : most_searched_bytes),
        failures(engines->for_utf8 ? 0 : most_failures) {
    if (!match || !limits) throw std::bad_alloc();
    pcre2_set_match_limit(limits.get(), engines->anchored ? most_anchored_steps : most_searched_steps);
  }

  bool run_first_path(std::string_view text, size_t* offsets) {
    if (!engines->runs || missed_runs > most_missed_runs || text.empty()) return false;
    const bool found = engines->runs->match(text, offsets);
    missed_runs += found ? -1 : 1;
    return found;
  }

  /// Nothing where RE2 must decide.
  std::optional<bool> run_machine_code(std::string_view text, size_t from) {
    if (failures == most_failures || text.size() > most_bytes) return std::nullopt;
    const MachineCode& code = engines->for_ascii && is_ascii(text) ? engines->for_ascii : engines->for_utf8;
    const int result = pcre2_jit_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from, 0,
                                       match.get(), limits.get());
    if (result >= PCRE2_ERROR_NOMATCH) return result >= 0;
    ++failures;
    return std::nullopt;
  }

  bool run_linear(std::string_view text, size_t from, size_t group_count) {
    const re2::StringPiece subject(text.empty() ? "" : text.data(), text.size());
    const RE2::Anchor anchor = engines->whole ? RE2::ANCHOR_BOTH : RE2::UNANCHORED;
    if (!engines->linear.Match(subject, from, text.size(), anchor, groups.data(), static_cast<int>(group_count)))
      return false;
    size_t* offsets = pcre2_get_ovector_pointer(match.get());
    for (size_t i = 0; i < group_count; ++i) {
      offsets[2 * i] = groups[i].data() ? static_cast<size_t>(groups[i].data() - subject.data()) : PCRE2_UNSET;
      offsets[2 * i + 1] = offsets[2 * i] + groups[i].size();
    }
    // `\B` holds between the bytes of a character too.
    if (group_count > 0 && offsets[0] < text.size() && is_continuation(text[offsets[0]]))
      return run_linear(text, offsets[0] + 1, group_count);
    return true;
  }

  std::shared_ptr<const Regex::Engines> engines;
  std::vector<re2::StringPiece> groups;
  std::unique_ptr<pcre2_match_data, Releaser<pcre2_match_data_free>> match;
  std::unique_ptr<pcre2_match_context, Releaser<pcre2_match_context_free>> limits;
  size_t most_bytes;
  int failures;
  int64_t missed_runs = 0;
};

Matcher::Matcher(Regex regex)
    : state_(std::make_unique<State>(std::move(regex.engines_))),
      offsets_(pcre2_get_ovector_pointer(state_->match.get())) {}
Matcher::Matcher(Matcher&&) noexcept = default;
Matcher& Matcher::operator=(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

bool Matcher::find(std::string_view text, size_t from) {
  text_ = text.data();
  if (from > text.size()) return false;
  if (from == 0 && state_->run_first_path(text, offsets_)) return true;
  const std::optional<bool> found = state_->run_machine_code(text, from);
  return found ? *found : state_->run_linear(text, from, state_->groups.size());
}

bool Matcher::test(std::string_view text) {
  if (state_->run_first_path(text, offsets_)) return true;
  const std::optional<bool> found = state_->run_machine_code(text, 0);
  return found ? *found : state_->run_linear(text, 0, 0);
}

}  // namespace tenon
