#include "formats/xml/validator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <libxml/xmlschemas.h>

#include <algorithm>
#include <span>

#include "base/codes.h"
#include "base/fault.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// libxml2's message, without the namespaces that it puts before each name.
std::string plain_message(const xmlError& error, const Schema& schema) {
  std::string message(trim(error.message ? error.message : ""));
  for (const SchemaFile& file : schema.files().files) {
    const std::string braced = "{" + file.target_namespace + "}";
    for (size_t at = 0; (at = message.find(braced, at)) != std::string::npos;) message.erase(at, braced.size());
  }
  return message;
}

/// libxml2 has one loader for the whole process, so one schema is compiled at a time.
class Compiler {
 public:
  static xmlSchema* compiled(const Schema& schema) {
    static std::mutex mutex;
    static std::map<const Schema*, Owned<xmlSchema>> schemas;
    const std::lock_guard lock(mutex);
    auto found = schemas.find(&schema);
    if (found == schemas.end()) found = schemas.emplace(&schema, compile(schema)).first;
    return found->second.get();
  }

 private:
  static Owned<xmlSchema> compile(const Schema& schema) {
    current_ = &schema;
    xmlInitParser();
    xmlSetExternalEntityLoader(load);
    const std::string path = schema.files().files.front().path.string();
    const Owned<xmlSchemaParserCtxt> parser(xmlSchemaNewParserCtxt(path.c_str()), xmlSchemaFreeParserCtxt);
    std::optional<Failure> failure;
    xmlSchemaSetParserStructuredErrors(
        parser.get(),
        [](void* data, auto* error) {
          auto& first = *static_cast<std::optional<Failure>*>(data);
          if (first || error->level < XML_ERR_ERROR) return;
          first.emplace(codes::malformed_file, "the schema is not valid: " + plain_message(*error, *current_),
                        error->file ? error->file : "", error->line);
        },
        &failure);
    Owned<xmlSchema> compiled(xmlSchemaParse(parser.get()), xmlSchemaFree);
    if (!compiled) throw failure.value_or(Failure(codes::malformed_file, "the schema is not valid", path));
    return compiled;
  }

  static xmlParserInput* load(const char* url, const char* id, xmlParserCtxt* context) {
    const auto& copies = current_->files().local_copies;
    const auto copy = url ? copies.find(url) : copies.end();
    return xmlNoNetExternalEntityLoader(copy == copies.end() ? url : copy->second.c_str(), id, context);
  }

  static inline const Schema* current_ = nullptr;
};

}  // namespace

struct Validator::State {
  enum class Event : uint8_t { Start, Text, End };

  State(const Schema& its_schema, const std::vector<std::string>& path)
      : schema(its_schema),
        row_path(path),
        validator(xmlSchemaNewValidCtxt(Compiler::compiled(schema)), xmlSchemaFreeValidCtxt) {
    handler.initialized = XML_SAX2_MAGIC;
    handler.startElementNs = [](void* data, const xmlChar* name, auto...) {
      self(data).start(reinterpret_cast<const char*>(name));
    };
    handler.endElementNs = [](void* data, auto...) { self(data).move_on(Event::End); };
    handler.characters = handler.ignorableWhitespace = [](void* data, auto...) { self(data).move_on(Event::Text); };
    xmlSchemaSetValidStructuredErrors(
        validator.get(), [](void* data, auto* error) { self(data).report(*error); }, this);
    xmlSAXHandler* plugged = &handler;
    void* data = this;
    plug = xmlSchemaSAXPlug(validator.get(), &plugged, &data);
    if (plug) parser.reset(xmlCreatePushParserCtxt(plugged, data, nullptr, 0, nullptr));
    if (!parser) throw std::bad_alloc();
    xmlCtxtUseOptions(parser.get(), XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  }

  ~State() { xmlSchemaSAXUnplug(plug); }

  static State& self(void* data) { return *static_cast<State*>(data); }

  /// An element stays open until the event after its end, as the validator sees each event after this does.
  void move_on(Event next) {
    if (std::exchange(event, next) == Event::End) open.pop_back();
  }

  void start(const char* name) {
    move_on(Event::Start);
    open.emplace_back(name);
    rows += open.size() == row_path.size() && is_in_row();
  }

  bool is_in_row() const {
    return open.size() >= row_path.size() && std::equal(row_path.begin(), row_path.end(), open.begin());
  }

  void report(const xmlError& error) {
    if (error.level < XML_ERR_ERROR) return;
    Problem problem;
    const bool is_misplaced_row =
        open.size() == row_path.size() && event == Event::Start && error.code == XML_SCHEMAV_ELEMENT_CONTENT;
    if (is_in_row() && (row_path.size() == 1 || (!is_misplaced_row && error.code != XML_SCHEMAV_CVC_IDC))) {
      problem.row = rows - 1;
      problem.field = fmt::to_string(fmt::join(std::span(open).subspan(row_path.size()), "."));
      if (reported_row == problem.row) return;
      reported_row = problem.row;
    }
    problem.message = "the schema refuses it: " + plain_message(error, schema);
    problems.push_back(std::move(problem));
  }

  void parse(std::string_view bytes, bool is_last) {
    xmlParseChunk(parser.get(), bytes.data(), static_cast<int>(bytes.size()), is_last);
    if (!parser->wellFormed)
      throw Failure(codes::cannot_write, "the output cannot be validated: " + plain_message(parser->lastError, schema));
  }

  const Schema& schema;
  const std::vector<std::string>& row_path;
  Owned<xmlSchemaValidCtxt> validator;
  xmlSAXHandler handler{};
  xmlSchemaSAXPlugPtr plug = nullptr;
  Owned<xmlParserCtxt> parser{nullptr, xmlFreeParserCtxt};
  std::vector<std::string_view> open;  ///< Into the parser's dictionary.
  Event event = Event::Text;
  size_t rows = 0;
  std::optional<size_t> reported_row;
  std::vector<Problem> problems;
};

Validator::Validator(const Schema& schema, const std::vector<std::string>& row_path)
    : state_(std::make_unique<State>(schema, row_path)) {}

Validator::~Validator() = default;

void Validator::read(std::string_view bytes) {
  constexpr size_t piece_size = size_t{16} << 10;
  for (size_t at = 0; at < bytes.size(); at += piece_size) state_->parse(bytes.substr(at, piece_size), false);
}

void Validator::finish() { state_->parse("", true); }

const std::vector<Validator::Problem>& Validator::problems() const { return state_->problems; }

}  // namespace tenon::formats::xml
