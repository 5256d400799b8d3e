#include "ide/adaptor/script.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <filesystem>

#include "ide/adaptor/codes.h"
#include "syntax/token.h"

namespace tenon::ide::adaptor {
namespace {

constexpr size_t comment_width = 110;

/// Any white space in the text becomes a space, or a new line of the comment.
std::string comment(std::string_view start, std::string_view text) {
  std::string lines(start);
  size_t line_start = 0;
  for (size_t at = 0; at < text.size();) {
    const std::string_view word = text.substr(at, text.find_first_of(" \t\r\n", at) - at);
    at += word.size() + 1;
    if (lines.size() - line_start + word.size() > comment_width) {
      line_start = lines.size() + 1;
      lines += "\n//" + std::string(start.size() - 2, ' ');
    }
    lines.append(" ").append(word);
  }
  return lines + "\n";
}

}  // namespace

std::string as_name(std::string_view text) {
  std::string name(text);
  if (!syntax::is_word(name))
    std::ranges::replace_if(
        name, [](unsigned char byte) { return !std::isalnum(byte); }, '_');
  if (!syntax::is_word(name)) name.insert(0, "_");
  return syntax::is_reserved(name) || name == "r" ? name + "_" : name;
}

std::string Script::new_name(std::string_view wanted) {
  std::string name = as_name(wanted);
  for (int number = 2; !names_.insert(name).second; ++number) name = fmt::format("{}_{}", as_name(wanted), number);
  return name;
}

void Script::note(const Element& element, std::string message) {
  if (std::ranges::count(notes_, message, &Diagnostic::message) > 0) return;
  notes_.push_back({codes::not_carried_over, element.at, std::move(message), "", Severity::Warning});
}

void Script::claim(const std::string& path, const Element& writer) {
  if (written_paths_.insert(path).second) return;
  writer.refuse(fmt::format("another adaptor also writes {}", path), "give each output a `prefix` of its own");
}

std::string Script::text(const SourceFile& definition) const {
  const std::string file = std::filesystem::path(definition.path()).filename();
  std::string head = comment("//", fmt::format("Imported from {}. Check these points, at these lines of it:", file));
  Diagnostics notes = notes_;
  std::ranges::stable_sort(notes, {}, [](const Diagnostic& note) { return note.at.span.begin; });
  for (const Diagnostic& note : notes)
    head += comment("// -", fmt::format("Line {}: {}.", note.at.line(), note.message));
  return head + "\n" + body_;
}

std::string Chain::value_of(const Record& record) const { return records.size() == 1 ? "r" : member("r", record.name); }

const Record& Chain::find(const Element& user, std::string_view attribute) const {
  return find_record(records, user, attribute, "reach this callback");
}

void Chain::make_room() {
  if (!map.empty()) end_flow(adaptor->get("name") + "_" + mapped_by);
}

void Chain::pause(const Element& owner) {
  const int64_t interval = owner.number("interval", 0, 60'000, 0);
  if (interval > 0) steps.push_back(fmt::format("pause {}ms", interval));
}

void Chain::keep_only(const std::vector<std::string>& names) {
  std::vector<std::string> tests;
  for (const Record& record : records) {
    if (std::ranges::count(names, record.name) > 0) tests.push_back(value_of(record) + " is not null");
  }
  if (tests.size() < records.size()) steps.push_back(fmt::format("where {}", fmt::join(tests, " or ")));
}

void Chain::map_to(const Element& callback, std::string expression, std::vector<Record> results) {
  mapped_by = callback.get("name");
  map = fmt::format("{}: map {}", as_name(mapped_by), expression);
  records = std::move(results);
}

void Chain::end_flow(std::string_view name, const std::string& into) {
  const std::string flow = script->new_name(name);
  std::string text = fmt::format("flow {} {{\nfrom r in {}\n", flow, input);
  for (const std::string& step : std::exchange(steps, {})) text += step + "\n";
  if (!map.empty()) text += std::exchange(map, "") + "\n";
  if (!into.empty()) text += into + "\n";
  if (!rejects.empty()) text += std::exchange(rejects, "") + "\n";
  script->declare(text + "}");
  input = flow;
}

std::string record_member(std::string_view name, std::string_view value) {
  const std::string key = syntax::spell_key(name);
  const bool is_implied = value.ends_with("." + key) && !value.contains(' ') && !value.contains('(');
  return is_implied ? std::string(value) : fmt::format("{}: {}", key, value);
}

std::string row_of(const std::vector<Record>& records, const std::vector<std::string>& values) {
  if (records.size() == 1) return values[0];
  std::string row = "{\n";
  for (size_t index = 0; index < records.size(); ++index)
    row += record_member(records[index].name, values[index]) + "\n";
  return row + "}";
}

}  // namespace tenon::ide::adaptor
