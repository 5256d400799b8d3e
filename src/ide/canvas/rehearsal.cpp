#include "ide/canvas/rehearsal.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

#include "base/usage_error.h"
#include "formats/format.h"
#include "ide/canvas/spelling.h"
#include "plan/optimize.h"
#include "run/preview.h"
#include "run/pushdown/pushdown.h"
#include "run/source_endpoints.h"
#include "syntax/parser.h"
#include "values/json_printer.h"
#include "values/value_printer.h"

namespace tenon::ide::canvas {
namespace {

constexpr size_t most_blocks = 16;
constexpr std::chrono::seconds patience{5};

class RowKeeper final : public formats::Writer {
 public:
  /// With an invalid type it keeps none.
  explicit RowKeeper(Type type = {}) : type_(std::move(type)) {}

  std::unique_ptr<formats::BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {}

  std::vector<Value> rows;

 private:
  class Block final : public formats::BlockWriter {
   public:
    explicit Block(RowKeeper& keeper) : keeper_(keeper) {}

    void encode(const Column& rows, Arena&, Faults&) override { rows_ = &rows; }
    void write() override {
      for (size_t row = 0; row < rows_->size && !keeper_.type_.is(Kind::Invalid); ++row)
        keeper_.rows.emplace_back(keeper_.type_, *rows_, row);
    }
    void discard() override {}

   private:
    RowKeeper& keeper_;
    const Column* rows_ = nullptr;
  };

  Type type_;
};

struct TextKeeper final : io::Output {
  void write(std::string_view bytes) override { text += bytes; }
  void finish() override {}

  formats::Spec spec;
  std::string text;
};

/// Ends a source after its first blocks, so that a step that needs all rows answers at once.
class StartReader final : public formats::Reader {
 public:
  StartReader(std::unique_ptr<formats::Reader> whole, bool& is_cut) : whole_(std::move(whole)), is_cut_(is_cut) {}

  std::unique_ptr<formats::BlockReader> make_block_reader() override { return std::make_unique<Block>(*this); }

 private:
  class Block final : public formats::BlockReader {
   public:
    explicit Block(StartReader& reader) : reader_(reader), inner_(reader.whole_->make_block_reader()) {}

    bool fetch() override {
      if (reader_.fetched_ > most_blocks || !inner_->fetch()) return false;
      reader_.is_cut_ |= ++reader_.fetched_ > most_blocks;
      return reader_.fetched_ <= most_blocks;
    }
    formats::Decoded decode(Arena& arena) override { return inner_->decode(arena); }
    formats::Origins origins(Arena& arena) override { return inner_->origins(arena); }

   private:
    StartReader& reader_;
    std::unique_ptr<formats::BlockReader> inner_;
  };

  std::unique_ptr<formats::Reader> whole_;
  bool& is_cut_;
  size_t fetched_ = 0;
};

}  // namespace

class Rehearsal::Endpoints final : public run::SourceEndpoints {
 public:
  using SourceEndpoints::SourceEndpoints;

  std::unique_ptr<formats::Reader> open_source(size_t source, const Usage& usage) override {
    const std::string& path = program_.sources[source].endpoint.path;
    if (!path.empty() && connect::is_stream(path))
      throw usage_error("a preview cannot read a pipe", "give it a sample");
    return std::make_unique<StartReader>(SourceEndpoints::open_source(source, usage), is_cut);
  }
  formats::Writer& target(size_t flow) override { return *writers.at(flow); }
  formats::Writer& rejects(size_t) override { return nowhere_; }

  std::deque<TextKeeper> texts;
  std::map<size_t, std::unique_ptr<formats::Writer>> writers;
  bool is_cut = false;

 private:
  RowKeeper nowhere_;
};

Rehearsal::Rehearsal(project::Workspace& workspace, const project::Scope& file, std::string text, run::Session& session)
    : scope_(workspace, file.path(), syntax::parse(SourceFile(file.file().path(), std::move(text)))),
      session_(session),
      endpoints_(std::make_unique<Endpoints>(program_, session)) {}

Rehearsal::~Rehearsal() = default;

bool Rehearsal::compile(std::vector<std::string> wanted) {
  session_.environment.wanted = std::move(wanted);
  check::Checked checked = check::check_script(scope_, session_.environment);
  diagnostics_ = std::move(checked.diagnostics);
  failure = std::move(checked.failure);
  if (!checked.program) return false;
  program_ = std::move(*checked.program);
  plan::optimize(program_);
  return true;
}

std::optional<std::string> Rehearsal::compile_last_test() {
  check::TestProgram test =
      check::lower_test(scope_, session_.environment, *scope_.tree().root().all(Syntax::Test).back());
  diagnostics_ = std::move(test.diagnostics);
  if (!test.program) return std::nullopt;
  program_ = std::move(*test.program);
  plan::optimize(program_);
  return program_.flows[test.claims.front()].name = "the claim";
}

Type Rehearsal::row_type(const std::string& name) const {
  return run::first_rows_of(program_, name, 0).rows.type.item();
}

std::string Rehearsal::format_of(const std::string& flow) const {
  const auto found = std::ranges::find(program_.flows, flow, &plan::Flow::name);
  return found != program_.flows.end() && found->into ? found->into->endpoint.format : "";
}

const std::vector<Value>& Rehearsal::want_rows(const std::string& name, size_t count) {
  auto keeper = std::make_unique<RowKeeper>(row_type(name));
  const std::vector<Value>& rows = keeper->rows;
  endpoints_->writers[program_.flows.size()] = std::move(keeper);
  program_.flows.push_back(run::first_rows_of(program_, name, count));
  return rows;
}

const std::string* Rehearsal::want_text(const std::string& flow, size_t count) {
  const formats::Format* format = formats::find_format(format_of(flow));
  if (!format || format->name == "xlsx") return nullptr;
  const plan::Flow& whole = *std::ranges::find(program_.flows, flow, &plan::Flow::name);
  plan::Flow first = run::first_rows_of(program_, flow, count);
  first.into = whole.into;
  first.rejects = whole.rejects;
  TextKeeper& keeper = endpoints_->texts.emplace_back();
  keeper.spec = {"the result", {}, first.into->endpoint.row};
  for (const auto& [name, setting] : first.into->endpoint.options.all()) {
    if (name != "encoding" && name != "bom") keeper.spec.options.set(name, setting);
  }
  endpoints_->writers[program_.flows.size()] = format->open_writer(keeper.spec, keeper);
  program_.flows.push_back(std::move(first));
  return &keeper.text;
}

void Rehearsal::run() {
  std::vector<size_t> flows;
  for (const auto& [flow, writer] : endpoints_->writers) flows.push_back(flow);
  for (plan::Flow& flow : program_.flows) {
    for (plan::Step& step : flow.rows.steps) {
      if (auto* pause = std::get_if<plan::Pause>(&step.action)) pause->microseconds = 0;
    }
  }
  std::atomic<bool> is_late = false;
  session_.watch(is_late);
  const std::jthread watchdog([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, patience, [] { return false; });
    is_late = !done.stop_requested();
  });
  engine::Outcome outcome;
  try {
    program_ = run::push_down(program_, flows, session_, true).program;
    outcome = engine::execute(program_, flows, *endpoints_, session_.settings);
  } catch (const Failure& early) {
    outcome.failure = early;
  }
  session_.settings.interrupted = session_.connectors.context().interrupted = nullptr;
  failure = is_late ? usage_error("this takes too long for a preview", "run it instead") : std::move(outcome.failure);
  is_partial = endpoints_->is_cut;
  for (const engine::FlowOutcome& flow : outcome.flows) rejected = std::max(rejected, flow.rejected);
  try {
    for (const auto& [flow, writer] : endpoints_->writers) writer->finish();
  } catch (const Failure& late) {
    if (!failure) failure = late;
  }
}

std::optional<std::string> show_value(const Type& type, const Column& column, size_t row, size_t longest) {
  if (column.is_null(row)) return std::nullopt;
  Arena arena;
  Faults faults;
  const Column& texts = type.is_nested() ? JsonPrinter(type).to_text(column, arena, faults)
                                         : ValuePrinter(type.with_options({})).to_text(column, arena);
  if (!faults.empty()) return fmt::format("({})", faults.front().message);
  const std::string_view text = texts.texts()[row];
  if (text.size() <= longest) return std::string(text);
  while ((text[longest] & 0xC0) == 0x80) --longest;
  return fmt::format("{}…", text.substr(0, longest));
}

std::string spell_value(const Type& type, const Column& column, size_t row) {
  if (column.is_null(row)) return "null";
  std::vector<std::string> parts;
  if (type.is(Kind::Record)) {
    for (const Field& field : type.fields()) {
      parts.push_back(fmt::format("{}: {}", syntax::spell_key(field.name),
                                  spell_value(field.type, column.field(parts.size()), row)));
    }
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  if (type.is(Kind::List)) {
    const Range items = column.ranges()[row];
    for (size_t item = items.begin; item < items.end(); ++item)
      parts.push_back(spell_value(type.item(), *column.items, item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  const Value value(type, column, row);
  const std::string text = *show_value(type, value.column(), 0, SIZE_MAX);
  if (type.is(Kind::Bool) || type.is(Kind::Int) || type.is(Kind::Decimal)) return text;
  if (type.is(Kind::Text)) return syntax::spell_string(text);
  const std::string_view reader = type.is(Kind::Bytes)  ? "from_base64"
                                  : type.is(Kind::Json) ? "from_json"
                                                        : kind_name(type.kind());
  return fmt::format("{}({})", reader, syntax::spell_string(text));
}

}  // namespace tenon::ide::canvas
